#!/usr/bin/env bash
# Installs the cabinet-verify runtime (--runtime), or scaffolds e2e/ in the current project.
# Written for bash 3.2.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
install_dir="$HOME/.claude-cabinet/verify"
runtime=false
dry_run=false
scratch=""
trap '[ -z "$scratch" ] || rm -rf "$scratch"' EXIT

usage() {
  cat <<'EOF'
Usage: bash install.sh --runtime [--dry-run]   in a clone of cabinet-verify
       bash path/to/install.sh [--dry-run]     in the root of your project

  --runtime  Build and pack the runtime, and put it under ~/.claude-cabinet/verify/
  --dry-run  Say what would be written, and write nothing

Without --runtime it creates e2e/. It never overwrites a file, so it is safe to run again.
EOF
}

fail() {
  printf '%s\n' "$1" >&2
  exit "${2:-1}"
}

# Prints the field at a dotted path of a JSON file, or nothing.
json_field() {
  node -e '
    const [file, path] = process.argv.slice(1);
    try {
      const json = JSON.parse(new TextDecoder().decode(require("fs").readFileSync(file)));
      process.stdout.write(String(path.split(".").reduce((value, key) => value?.[key], json) ?? ""));
    } catch (error) {
      console.error(file + " cannot be read: " + error.message + ". Correct it and run this again.");
      process.exit(1);
    }' "$1" "$2"
}

tarball_of() {
  printf '%s' "$install_dir/$1/dist/cabinet-verify-$1.tgz"
}

install_runtime() {
  local version tarball
  [ -f "$here/tsconfig.json" ] || fail "--runtime builds from source: run it in a clone of the cabinet-verify repository."
  version=$(json_field "$here/package.json" version)
  tarball=$(tarball_of "$version")
  if $dry_run; then
    printf 'would build %s\nwould write %s\n' "$tarball" "$install_dir/current/VERSION"
    return
  fi
  scratch=$(mktemp -d)
  (
    cd "$here"
    node scripts/dependencies.mjs
    node scripts/build.mjs
    npm pack --ignore-scripts --loglevel=error --pack-destination "$scratch" >/dev/null
  )
  mkdir -p "$(dirname "$tarball")" "$install_dir/current"
  mv -f "$scratch/cabinet-verify-$version.tgz" "$tarball"
  printf '%s' "$version" >"$install_dir/current/VERSION"
  printf 'Installed %s\nNext, in the root of your project: bash %q\n' "$tarball" "$here/install.sh"
}

resolve_version() {
  local version="" origin=".ccrc.json"
  if [ -f .ccrc.json ]; then
    version=$(json_field .ccrc.json modules.verify.version) || exit 1
  fi
  if [ -z "$version" ] && [ -f "$install_dir/current/VERSION" ]; then
    origin="$install_dir/current/VERSION"
    version=$(tr -d '[:space:]' <"$origin")
  fi
  # shellcheck disable=SC2016 # the backticks are part of the message
  [ -n "$version" ] || fail 'Cannot resolve cabinet-verify version. Run `npx create-claude-cabinet --modules verify` first.'
  local semver='^[0-9]+\.[0-9]+\.[0-9]+([-+][0-9A-Za-z.+-]+)?$'
  [[ $version =~ $semver ]] || fail "The version in $origin is not one such as 1.0.0. Correct it and run this again."
  printf '%s' "$version"
}

# The templates use what their own version offers.
refuse_older() {
  local version=$1 own fix
  own=$(json_field "$here/package.json" version)
  [ "$(printf '%s\n' "${version%%[-+]*}" "${own%%[-+]*}" | sort -t. -k1,1n -k2,2n -k3,3n | head -1)" != "${own%%[-+]*}" ] || return 0
  fix="Run \`bash install.sh --runtime\` in a clone of version $own"
  if [ -f .ccrc.json ] && [ -n "$(json_field .ccrc.json modules.verify.version)" ]; then
    fix="$fix, and set modules.verify.version in .ccrc.json to $own"
  fi
  fail "The project would get cabinet-verify $version, but these templates need $own. $fix. Then run this again."
}

# Says what an existing file lacks, as it is left untouched.
advise() {
  local template=$1 target=$2 version=$3 rule
  case $target in
    e2e/.gitignore)
      while IFS= read -r rule; do
        grep -qF -- "${rule%/}" "$target" || printf '         add this rule to it: %s\n' "$rule"
      done <"$template"
      ;;
    e2e/package.json)
      grep -qF "cabinet-verify-$version.tgz" "$target" ||
        printf '         to use %s, set its cabinet-verify to file:~/.claude-cabinet/verify/%s/dist/cabinet-verify-%s.tgz\n' "$version" "$version" "$version"
      ;;
  esac
}

scaffold() {
  local version tarball templates="$here/src/scaffold" name target
  version=$(resolve_version) || exit 1
  [ ! -d "$templates" ] || refuse_older "$version"
  tarball=$(tarball_of "$version")
  [ -f "$tarball" ] || fail "The tarball $tarball is missing. Run \`npx create-claude-cabinet --modules verify\`, or \`bash install.sh --runtime\` in a clone of version $version."
  if [ ! -d "$templates" ]; then
    scratch=$(mktemp -d)
    tar -xzf "$tarball" -C "$scratch" package/src/scaffold || fail "$tarball holds no templates. Run the install.sh that came with it."
    templates="$scratch/package/src/scaffold"
  fi
  # npm leaves some dot files out of a tarball, so templates spell the dot as "dot-". Names that tools would act on end in ".template".
  while IFS= read -r name; do
    name=${name#./}
    target=${name%.template}
    target="e2e/${target/#dot-/.}"
    if [ -e "$target" ] || [ -L "$target" ]; then
      printf 'kept     %s\n' "$target"
      advise "$templates/$name" "$target" "$version"
    elif $dry_run; then
      printf 'would create %s\n' "$target"
    else
      mkdir -p "$(dirname "$target")"
      sed "s/{{VERSION}}/$version/g" "$templates/$name" >"$target"
      printf 'created  %s\n' "$target"
    fi
  done <<<"$(cd "$templates" && find . -type f ! -name .DS_Store | LC_ALL=C sort)"
  $dry_run || cat <<'EOF'

Next:
  cd e2e
  npm install
  npm run install:browsers          # unless Chrome or Chromium is installed
  cp .env.local.example .env.local  # and put your app's address in it
  npm run verify
EOF
}

for argument in "$@"; do
  case $argument in
    --runtime) runtime=true ;;
    --dry-run) dry_run=true ;;
    -h | --help)
      usage
      exit 0
      ;;
    *) fail "install.sh: unknown option $argument. See: bash install.sh --help" 2 ;;
  esac
done

command -v node >/dev/null || fail "Node.js was not found. Install version 20.19+, 22.12+ or 24+."
if $runtime; then install_runtime; else scaffold; fi
