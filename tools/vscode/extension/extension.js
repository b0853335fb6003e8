// Starts cldbg as the debug adapter, and shows the current work-item in the status bar.
const vscode = require("vscode");
const {argumentsFor} = require("./arguments");

const chooseCommand = "cldbg.chooseWorkItem";

function createDebugAdapterDescriptor({configuration, workspaceFolder}) {
  const settings = vscode.workspace.getConfiguration("cldbg");
  return new vscode.DebugAdapterExecutable(settings.get("path"),
                                           argumentsFor(configuration, settings.get("gdb")),
                                           {cwd: configuration.cwd ?? workspaceFolder?.uri.fsPath});
}

// Without a launch.json, the open file is the kernel.
function resolveDebugConfiguration(folder, configuration) {
  const open = {name: "Kernel", type: "cldbg", request: "launch", kernel: "${file}"};
  return configuration.type ? configuration : open;
}

async function chooseWorkItem() {
  const id = await vscode.window.showInputBox({
    prompt: "The work-item's global id",
    validateInput: text => /^(any|\d+(,\d+){0,2})$/.test(text) ? "" : 'Write X[,Y[,Z]], or "any".',
  });
  if (id)
    await vscode.debug.activeDebugSession?.customRequest(
        "evaluate", {expression: `work-item ${id}`, context: "repl"});
}

// The description of a "stopped" event names the work-item.
function trackerFor(status) {
  return {
    onDidSendMessage({event, body}) {
      if (event !== "stopped")
        return;
      status.text = body.description ?? "Not in a work-item";
      status.show();
    },
    onWillStopSession: () => status.hide(),
  };
}

exports.activate = ({subscriptions}) => {
  const status = vscode.window.createStatusBarItem("cldbg.workItem", vscode.StatusBarAlignment.Left);
  status.command = chooseCommand;
  status.tooltip = "Choose another work-item";
  subscriptions.push(
      status, vscode.commands.registerCommand(chooseCommand, chooseWorkItem),
      vscode.debug.registerDebugConfigurationProvider("cldbg", {resolveDebugConfiguration}));
  for (const type of ["cldbg", "cldbg-replay"])
    subscriptions.push(
        vscode.debug.registerDebugAdapterDescriptorFactory(type, {createDebugAdapterDescriptor}),
        vscode.debug.registerDebugAdapterTrackerFactory(
            type, {createDebugAdapterTracker: () => trackerFor(status)}));
};
