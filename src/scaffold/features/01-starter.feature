Feature: Starter

  @free
  Scenario: The home page loads
    Given the local dev stack is up
    When I navigate to "/"
    Then check "1.01 page-has-content" the page is not empty
    And ask the human "1.02 first-impression: does the home page look right?"
