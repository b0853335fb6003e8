# shellcheck shell=bash
# Bash completion for cldbg. Commands, options and the kinds of their values come from --help.

_cldbg_offer() {
  mapfile -t COMPREPLY < <(compgen "$@" -- "$current")
}

_cldbg() {
  local program=${COMP_WORDS[0]/#\~\//$HOME/} command=${COMP_WORDS[1]}
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local word options value
  COMPREPLY=() # Left empty, it lets bash complete a file name.

  if ((COMP_CWORD == 1)); then
    _cldbg_offer -W "--help --version $("$program" --help | awk '/^  [a-z]/ { print $1 }')"
    return
  fi
  for word in "${COMP_WORDS[@]:2:COMP_CWORD-2}"; do
    [[ $word == -- ]] && return # The rest belongs to the user's program.
  done
  # Bash makes three words of --option=value.
  if [[ $current == = ]]; then
    current=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  # One line for each spelling of an option, with the name of its value.
  options=$("$program" "$command" --help 2>/dev/null | awk '
    /^ ? ? ? ? ? ? ? ? ? ?-/ {
      sub(/^ +/, ""); gsub(/, +-/, ",-"); sub(/  .*/, "")
      for (at = split($1, names, ","); at > 0; --at) print names[at], $2
    }
    tolower($0) == "examples:" { exit }')
  value=$(awk -v option="$previous" '$1 == option { print $2 }' <<<"$options")

  case $value in
    DIR | FOLDER) compopt -o dirnames +o default 2>/dev/null ;;
    [a-z]*\|*) _cldbg_offer -W "${value//|/ }" ;;
    *) [[ $current == -* ]] && _cldbg_offer -W "$(cut -d ' ' -f 1 <<<"$options")" ;;
  esac
  return 0
}

complete -o default -F _cldbg cldbg
