mkdir -p "$2" && cp -R "$1/." "$2"
