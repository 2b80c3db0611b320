name: stored
files: ./installer
prepare: []
env: { QUIET: "1" }
frameworks: { cursor: cursor }
scopes: { user: [user], project: [project] }
state: [~/.stored]
skill:
  install: [sh, "{files}/install.sh", "{source}", "{home}/.{framework}/skills/{name}"]
  remove: [rm, -rf, "{home}/.{framework}/skills/{name}"]
expectedFailures: []
