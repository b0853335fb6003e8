# gdb runs this hook only if the command inside "maintenance with" gave no error.
define maintenance hookpost-with
  echo <cldbg-succeeded>
end
