if grep -q 'git push --force'; then
  echo 'Forced pushes are not allowed here.' >&2
  exit 2
fi
