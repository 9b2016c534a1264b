# shellcheck shell=bash
# What the scripts of packaging, tests and .ci share: above all, installing what is missing.

# SQLite and ring are written in C, and enigo links to libxkbcommon.
BUILD_PACKAGES=(build-essential libxkbcommon-dev)
# The window loads these only when it opens.
# shellcheck disable=SC2034 # The scripts that source this use it.
RUN_PACKAGES=(ca-certificates libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 at-spi2-core)

fail() {
  echo "$*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Messages go to stderr, since `packaging/run mcp` must keep stdout for the protocol.
install_packages() {
  local package missing=()
  for package; do
    dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing with apt-get: ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

need_npm() {
  command -v npm >/dev/null && return
  if [ "$(uname)" = Darwin ]; then brew install node >&2; else install_packages npm; fi
}

project_version() {
  sed -n 's/^version = "\(.*\)"/\1/p' "$1/Cargo.toml"
}

licences() {
  cat "$1/LICENSE-MIT" "$1/LICENSE-APACHE" "$1/resources/fonts/LICENSE" "$1/reader/model/README.md"
}

has_browser() {
  local name
  for name in google-chrome microsoft-edge; do
    command -v "$name" >/dev/null && return
  done
  for name in chromium chromium-browser; do
    command -v "$name" >/dev/null && [ ! -e /snap/bin/chromium ] && return
  done
  for name in "Google Chrome" "Microsoft Edge" Chromium; do
    [ -d "/Applications/$name.app" ] || [ -d "$HOME/Applications/$name.app" ] && return
  done
  return 1
}

# Ubuntu's Chromium is a snap, which cannot use a folder in Errand's data, so there it is Google's own package.
install_browser_on_linux() {
  if ! grep -qi ubuntu /etc/os-release; then
    install_packages chromium
    return
  fi
  install_packages curl ca-certificates
  local folder
  folder=$(mktemp -d)
  echo "Installing Google Chrome from dl.google.com" >&2
  curl -fsSL -o "$folder/chrome.deb" "https://dl.google.com/linux/direct/google-chrome-stable_current_$(dpkg --print-architecture).deb" ||
    fail "Chrome could not be downloaded. Install Chrome, Edge or Chromium, then run this again."
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$folder/chrome.deb" >&2 </dev/null
  rm -r "$folder"
}

# Its arguments are further Debian packages, which a Mac does without.
set_up_system() {
  PATH=$PATH:$HOME/.cargo/bin
  command -v cargo >/dev/null || fail "Rust is missing. Install it from https://rustup.rs, then run this again."
  if [ "$(uname)" = Darwin ]; then
    if ! xcode-select --print-path >/dev/null 2>&1; then
      xcode-select --install
      fail "Installing Apple's command line tools. Run this again when that has finished."
    fi
    # Errand offers Chrome for Testing, which suits a Mac better than a browser installed here.
  elif command -v apt-get >/dev/null; then
    install_packages "${BUILD_PACKAGES[@]}" "$@"
    has_browser || install_browser_on_linux
  else
    echo "This is neither Debian, Ubuntu nor a Mac. If the build fails, install what matches: ${BUILD_PACKAGES[*]} $*" >&2
  fi
}
