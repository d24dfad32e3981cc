# For scripts that build a program as a user would: in an empty folder outside the checkout.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target/outside}
from_checkout="cajeta = { path = \"$root\" }"

# new_package NAME DEPENDENCIES: makes a package with no source yet, and enters it.
new_package() {
    mkdir -p "$scratch/$1/src"
    cd "$scratch/$1"
    printf '[package]\nname = "%s"\nedition = "2024"\n\n[dependencies]\n%s\n' "$1" "$2" >Cargo.toml
}

# Prints the README's first block of Rust.
readme_program() {
    awk '/^```/ { if (inside) exit; inside = /^```rust/; next } inside' "$root/README.md"
}

# cpu_seconds COMMAND...: runs it, and prints the user and system time of it and its children.
cpu_seconds() {
    local TIMEFORMAT='%U %S'
    { time "$@" >/dev/null 2>&3; } 3>&2 2>&1 | awk '{ printf "%.1f\n", $1 + $2 }'
}
