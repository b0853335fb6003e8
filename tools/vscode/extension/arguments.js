// The arguments of cldbg for a launch configuration. The rest of it goes to gdb's DAP server.
exports.argumentsFor = (configuration, gdb) => {
  const protocol = ["--interpreter", "dap", "--gdb", gdb];
  if (configuration.type === "cldbg-replay")
    return ["replay", ...protocol];
  const {kernel, command, workItem = "any", options = []} = configuration;
  const chosen = workItem === "any" ? [] : ["--work-item", String(workItem)];
  return ["debug", ...protocol, ...chosen, ...options, ...(kernel ? [kernel] : []),
          ...(command ? ["--", ...command] : [])];
};
