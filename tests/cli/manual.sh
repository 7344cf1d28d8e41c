#!/usr/bin/env bash
# Runs every plateau command in the README and the manual, page by page.
set -euo pipefail
PATH=$(dirname "$1"):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
ln -s "$PWD/examples" "$work/examples"

for page in README.md docs/*.md; do
  awk '/^```/ { inside = ($0 == "```sh"); next } inside && !/^\.\/dev/' "$page" >"$work/page.sh"
  echo "$page: $(grep -c '^plateau' "$work/page.sh") commands"
  (cd "$work" && bash -e page.sh >/dev/null)
done
