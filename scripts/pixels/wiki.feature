Feature: TiddlyWiki

  @free
  Scenario: Look around
    When I navigate to "/"
    Then ask the human "1.01 home: does the home page look right?"
    When I open the "Tools" tab
    Then ask the human "1.02 tools: are the tools listed?"
    When I navigate to "#Recipes"
    Then ask the human "1.03 recipe: is the recipe readable?"
    When I search for "soup"
    Then ask the human "1.04 search: do the results show?"
