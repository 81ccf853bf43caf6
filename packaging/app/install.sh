#!/bin/sh
# Puts Stillroom in this user's menu, and its command in ~/.local/bin. The app stays where it is. --remove undoes that.
set -eu
here="$(dirname "$(readlink -f "$0")")"
data="${XDG_DATA_HOME:-$HOME/.local/share}"
entry="$data/applications/stillroom.desktop"
icon="$data/icons/hicolor/scalable/apps/stillroom.svg"
command="$HOME/.local/bin/stillroom"

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$icon" "$command"
    echo "Stillroom is out of the menu. Your library is untouched."
    exit
fi
mkdir -p "$(dirname "$entry")" "$(dirname "$icon")" "$(dirname "$command")"
ln -sf "$here/stillroom" "$command"
cp "$here/stillroom.svg" "$icon"
{ cat "$here/stillroom.desktop"; printf 'Exec="%s" %%F\n' "$command"; } > "$entry"
echo "Stillroom is in your menu."
