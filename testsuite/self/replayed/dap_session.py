"""Usage: dap_session.py CLDBG SOURCE GDB
Goes through ./kernel.rec, of rotate.cl, as VS Code would with the configuration in docs/editors.md,
and prints a line for each answer."""

import json
import re
import sys
from pathlib import Path
from zipfile import ZipFile

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[1] / "lib"))
from dap_client import VS_CODE, Client, Refused

cldbg, source, gdb = sys.argv[1:]
page = (Path(__file__).parents[3] / "docs/editors.md").read_text()
page = page.replace("${workspaceFolder}", json.dumps(str(Path.cwd()))[1:-1])
configurations = json.loads(re.search("```json(.*?)```", page, re.DOTALL)[1])
configuration = configurations[-1]
adapter = [cldbg, "replay", "--interpreter", "dap", "--gdb", gdb]

manifest = json.loads(ZipFile(Path(cldbg).with_name("cldbg.vsix")).read("extension/package.json"))
declared = {
    it["type"]: {"name", "type", "request", *it["configurationAttributes"]["launch"]["properties"]}
    for it in manifest["contributes"]["debuggers"]
}
print("the manifest:", all(it.keys() <= declared[it["type"]] for it in configurations))


def top_frame():
    return client.request("stackTrace", threadId=1)["stackFrames"][0]


def show_stop(name):
    stop, frame = client.event("stopped"), top_frame()
    print(f"{name}: {stop['reason']} in {frame['name']} at {frame['line']}")
    print(f"{name}, described: {stop.get('description')}")


def move(name, request):
    client.send(request, threadId=1)
    show_stop(name)


def children(reference):
    return {
        it["name"]: it
        for it in client.request("variables", variablesReference=reference)["variables"]
    }


def scope(name):
    scopes = client.request("scopes", frameId=top_frame()["id"])["scopes"]
    return next(it["variablesReference"] for it in scopes if it["name"] == name)


def show_variables(name, variables):
    print(f"{name}:", "; ".join(f"{key} = {it['value']}" for key, it in variables.items()))


def show_answer(name, request, field, /, **arguments):
    try:
        print(f"{name}: {client.request(request, **arguments)[field]}")
    except Refused as refusal:
        print(f"{name}: refused: {refusal}")


def evaluate(name, text, context):
    show_answer(
        name, "evaluate", "result", expression=text, context=context, frameId=top_frame()["id"]
    )


def set_breakpoints(*breakpoints):
    client.request("setBreakpoints", source={"path": source}, breakpoints=breakpoints)


with Client(adapter) as client:
    abilities = client.request("initialize", adapterID="cldbg", **VS_CODE)
    print("steps back:", abilities.get("supportsStepBack"))
    client.event("initialized")
    launch = client.send("launch", **configuration)
    log_point = {"line": 15, "logMessage": "logged: {1 << 33} {GAIN} {get_global_id(0)}"}
    set_breakpoints({"line": 16}, {"line": 19, "condition": "(i == 2 && sum > 0) == 1"}, log_point)
    client.request("configurationDone")
    client.response(launch)
    show_stop("entry")
    print("the user's file:", top_frame()["source"]["path"] == source)
    move("continue", "continue")
    print(*re.findall("logged.*", client.output))
    variables = children(scope("Locals"))
    print("an unwritten pointer:", variables["unset"]["value"])
    show_variables("locals", variables)
    show_variables("members", children(variables["seen"]["variablesReference"]))
    show_variables("elements", children(variables["tile"]["variablesReference"]))
    evaluate("hover", "seen.low", "hover")
    evaluate("hover without a value", "never", "hover")
    evaluate("watch", "GAIN * get_global_id(0)", "watch")
    show_answer(
        "change", "setVariable", "value", variablesReference=scope("Locals"), name="sum", value="1"
    )
    move("condition", "continue")
    evaluate("sum", "sum", "watch")
    move("step back", "stepBack")
    move("step back again", "stepBack")
    evaluate("earlier sum", "sum", "watch")
    move("reverse continue", "reverseContinue")
    set_breakpoints({"line": 20})
    move("to the call", "continue")
    move("step in", "stepIn")
    show_variables("arguments", children(scope("Arguments")))
    move("step out", "stepOut")
    move("next", "next")
    evaluate("vector", "v.wzyx", "hover")
    set_breakpoints()
    evaluate("console", "watch tile[1]", "repl")
    move("writer", "reverseContinue")
    evaluate("its id", "get_global_id(0)", "watch")
    evaluate("delete", "delete", "repl")
    move("end", "continue")
    move("back from the end", "stepBack")
