# shellcheck shell=sh
# The launchers' last step: start_java JAR [ARGUMENT...]

# Debian's shell drops variables whose names have dots or dashes, such as nessie.server.x. This
# exports each again as nessie_server_x, which is the same setting.
restore_variables() {
  [ -r /proc/$$/environ ] || return 0
  IFS='
'
  for variable in $(LC_ALL=C tr '\n\0' '\1\n' < /proc/$$/environ); do
    case ${variable%%=*} in
      [0-9]*) ;;
      *[!A-Za-z0-9_]*)
        export "$(printf %s "${variable%%=*}" | LC_ALL=C tr -c A-Za-z0-9 _)=$(
          printf %s "${variable#*=}" | LC_ALL=C tr '\1' '\n'
        )"
        ;;
    esac
  done
  unset IFS
}

start_java() {
  set -f
  restore_variables
  # A node that is out of memory is restarted sooner than it recovers. A command says so itself.
  if [ $# -eq 1 ]; then
    JAVA_OPTS="-XX:+ExitOnOutOfMemoryError ${JAVA_OPTS:-}"
  fi
  # These commands end before Java's second compiler would pay off.
  case ${2:-} in
    branch | tag | tables | show | log | diff | merge | cherry-pick | revert | restore | changes | prune | completion)
      JAVA_OPTS="-XX:TieredStopAtLevel=1 -XX:-UsePerfData ${JAVA_OPTS:-}"
      ;;
  esac
  # See archive-classes. Java would say on standard output that an archive does not fit it.
  archive=$(dirname "$1")/classes.jsa
  if [ -f "$archive" ]; then
    set -- "-XX:SharedArchiveFile=$archive" '-Xlog:cds*=off' -jar "$@"
  else
    set -- -jar "$@"
  fi
  # shellcheck disable=SC2086 # JAVA_OPTS is a list of words.
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" ${JAVA_OPTS:-} "$@"
}
