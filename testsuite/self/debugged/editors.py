"""Sessions in stops.cl as an editor has them: editors.py mi|mi-async|new-ui|dap CLDBG [OPTION]...

For each check it prints a line: "check", the name, a glob pattern and the answer, between tabs.
"""

import re
import sys
from os.path import relpath
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parent / "lib"))
import dap_client
import mi_client

KERNEL = HERE / "stops.cl"
LINES = {
    text.rpartition("// ")[2]: number
    for number, text in enumerate(KERNEL.read_text().splitlines(), 1)
}
RECORD = re.compile(r'[~&]"|[=*]|\d*\^|\(gdb\)|device: |blend: ')  # The runner prints the last two.
CONDITION = "(id && lane) == 1"  # gdb's own && gives 0.


def check(name, answer, pattern):
    print("check", name, pattern, str(answer).replace("\n", " "), sep="\t", flush=True)


def frame(function, line):
    return f'frame={{*func="{function}",*line="{LINES[line]}"*}},thread-id="*'


def mi_values(gdb):
    for name, request, pattern in [
        ("a variable", "-data-evaluate-expression id", 'done,value="5"'),
        ("a namesake of the C library's", "-data-evaluate-expression gamma", 'done,value="50"'),
        ("__local memory", "-data-evaluate-expression tile[3]", 'done,value="70"'),
        ("bytes", "-data-evaluate-expression bytes", 'done,value="{65, 66, 67, 70}"'),
        ("no value yet", "-data-evaluate-expression wide", 'done,value="{<optimized out>, *'),
        (
            "past the end",
            r'-data-evaluate-expression "$opencl(\"out[8]\")"',
            "error,*past the end*",
        ),
        ("locals", "-stack-list-locals 1", '*{name="gamma",value="50"},*{name="id",value="5"}*'),
        ("variables", "-stack-list-variables 2", '*{name="count",arg="1",type="int",value="6"}*'),
        ("arguments", "-stack-list-arguments 1 0 0", '*{name="count",value="6"}?}?'),
        ("frames", "-stack-list-frames 0 0", '*level="0",addr="0x*",func="blend",*'),
        ("memory", "-data-read-memory-bytes &id 4", '*contents="05000000"*'),
        ("an object", "-var-create total * total", 'done,*value="0",type="float"*'),
        ("a floating object", "-var-create gamma @ gamma", 'done,*value="50",type="float"*'),
        ("one that will be out of scope", "-var-create lane @ lane", 'done,*value="1",*'),
        ("an array", "-var-create tile * tile", 'done,name="tile",numchild="4"*'),
        ("its children", "-var-list-children 1 tile", '*"40"*"50"*"60"*"70"*'),
        ("an assignment", '-var-assign gamma "gamma + lane"', 'done,value="51"'),
        ("its effect", '-data-evaluate-expression "gamma == 51 && id"', 'done,value="1"'),
    ]:
        check(name, gdb.request(request), pattern)
    path = gdb.request("-var-info-path-expression tile.2").partition("=")[2]
    check("a child's path", gdb.request(f"-data-evaluate-expression {path}"), 'done,value="60"')


def mi_session(words, is_async):
    with mi_client.Client([*words, "--interpreter", "mi"], on_terminal=is_async) as gdb:
        gdb.send(f"-gdb-set mi-async {'on' if is_async else 'off'}")
        gdb.send(f"-gdb-set non-stop {'on' if is_async else 'off'}")  # As Emacs does.
        gdb.send("-enable-pretty-printing")
        gdb.request(f'-break-insert -f -c "{CONDITION}" stops.cl:{LINES["wait"]}')
        hit = ',reason="breakpoint-hit",disp="keep",bkptno="1",'
        stop = gdb.run("-exec-run")
        check("a breakpoint", stop, hit + frame("blend", "wait"))
        thread = stop.partition('thread-id="')[2].partition('"')[0]
        gdb.request(f"-thread-select {thread}")
        stepped = ',reason="end-stepping-range",'
        check("next, at a barrier", gdb.run("-exec-next"), stepped + frame("blend", "woken"))
        mi_values(gdb)
        check("next", gdb.run("-exec-next"), stepped + frame("blend", "loop"))
        check("an update", gdb.request("-var-update 1 total"), '*name="total",value="1",*')
        check("a watchpoint", gdb.request("-break-watch total"), 'done,wpt={*exp="total"}')
        change = ',reason="watchpoint-trigger",*value={old="1",new="41"},frame=*'
        check("its stop", gdb.run("-exec-continue"), change)
        gdb.request("-break-delete")
        gdb.request(f"-break-insert -t stops.cl:{LINES['call']}")
        place = f"stops.cl:{LINES['second call']}"
        gdb.request(f'-dprintf-insert -c "{CONDITION}" {place} "id=%d\\n" id')
        check("continue", gdb.run("-exec-continue"), '*disp="del"*' + frame("blend", "call"))
        check("step", gdb.run("-exec-step"), stepped + frame("spread", "spread"))
        request = f"-data-evaluate-expression --thread {thread} --frame 1 id"
        check("the caller's variable", gdb.request(request), 'done,value="5"')
        check("out of scope", gdb.request("-var-update 1 lane"), '*in_scope="false"*')
        result = f',reason="function-finished",*line="{LINES["call"]}"*'
        result += 'return-value="{5, 10, 15, 20, 25, 30, 35, 40}",*'
        check("finish", gdb.run("-exec-finish"), result)
        check("a step that fails", gdb.request("-exec-until 999"), "error,*")
        check("the end", gdb.run("-exec-continue"), ',reason="exited-normally"')
        gdb.request("-var-update 1 *")
        check("dprintf", [it for it in gdb.lines if it.startswith('~"id=')], "?'~\"id=5??n\"'?")
        strays = [it for it in gdb.lines if not RECORD.match(it)]
        check("nothing but records", len(strays) and strays, "0")
        check("no exception", sum("Python Exception" in it for it in gdb.lines), "0")


def second_ui_session(words):
    """As Vim's Termdebug has it: the user types at gdb's prompt, and the editor follows by GDB/MI."""
    with mi_client.SecondInterface([*words, "--break", str(LINES["wait"])]) as gdb:
        thread = re.search(r'current-thread-id="(\d+)"', gdb.request("-thread-info"))[1]
        request = f"-data-evaluate-expression --thread {thread} --frame 0 id"
        check("a variable", gdb.request(request), 'done,value="5"')
        check("next", gdb.run("-exec-next"), "*" + frame("blend", "woken"))
        check("a typed step", gdb.type("next"), "*" + frame("blend", "loop"))
        check("a typed watch", gdb.type("watch total\ncontinue"), '*frame={*func="blend",*line=*')
        check("no exception", sum("Python Exception" in it for it in gdb.lines), "0")


class Editor:
    """What an editor does at each stop."""

    def __init__(self, gdb):
        self._gdb = gdb
        self._thread = None
        self.frames = []

    def stop(self):
        event = self._gdb.event("stopped")
        self._thread = event["threadId"]
        self.frames = self._gdb.request("stackTrace", threadId=self._thread)["stackFrames"]
        return f"{event['reason']} in {self.frames[0]['name']} at {self.frames[0]['line']}"

    def run(self, command):
        self._gdb.request(command, threadId=self._thread)
        return self.stop()

    def scope(self, *names):
        """The first of them that gdb offers."""
        scopes = self._gdb.request("scopes", frameId=self.frames[0]["id"])["scopes"]
        return next(it for name in names for it in scopes if it["name"] == name)

    def children(self, parent):
        answer = self._gdb.request("variables", variablesReference=parent["variablesReference"])
        return {it["name"]: it for it in answer["variables"]}

    def listing(self, parent):
        return "; ".join(f"{name} = {it['value']}" for name, it in self.children(parent).items())

    def evaluate(self, text, context="watch", level=0):
        arguments = {"expression": text, "context": context, "frameId": self.frames[level]["id"]}
        try:
            return self._gdb.request("evaluate", **arguments)["result"]
        except dap_client.Refused as refusal:
            return f"refused: {refusal}"


def dap_values(gdb, editor):
    variables = editor.scope("Locals")
    listed = (
        "tile = {40, 50, 60, 70}; id = 5; lane = 1; gamma = 50; total = 0; bytes = {65, 66, 67, 70}"
    )
    check("locals", editor.listing(variables), listed)
    check("arguments", editor.listing(editor.scope("Arguments")), "levels = 0x*; count = 6")
    check("children", editor.listing(editor.children(variables)["tile"]), "*= 40; *= 50; *60; *70")
    levels = editor.children(editor.scope("Arguments"))["levels"]
    check("a buffer", editor.listing(levels), "?0? = 1; ?1? = -2; *; ?7? = 8")
    check("a watch", editor.evaluate("tile[3] + id"), "75")
    check("a hover", editor.evaluate("gamma", "hover"), "50")
    check("no value yet", editor.evaluate("wide"), "refused: *not declared at this point*")
    check("the console", editor.evaluate("info buffers count", "repl"), "count = 6 ")
    reference = variables["variablesReference"]
    gdb.request("setVariable", variablesReference=reference, name="gamma", value="gamma + lane")
    check("an assignment", editor.evaluate("gamma"), "51")
    editor.evaluate("set var gamma = 52", "repl")
    check("one in the console", editor.listing(editor.scope("Locals")), "*gamma = 52;*")


def dap_session(words):
    with dap_client.Client([*words, "--interpreter", "dap"]) as gdb:
        editor = Editor(gdb)
        gdb.request("initialize", adapterID="gdb", **dap_client.VS_CODE)
        launch = gdb.send("launch", cwd="/")  # The kernel's path is relative to another folder.
        breakpoints = [
            {"line": LINES["wait"], "condition": CONDITION},
            {"line": LINES["call"]},
            {"line": LINES["second call"], "logMessage": "id={id << 32}", "condition": CONDITION},
        ]
        gdb.request("setBreakpoints", source={"path": str(KERNEL)}, breakpoints=breakpoints)
        gdb.request("configurationDone")
        gdb.response(launch)
        check("a breakpoint", editor.stop(), f"breakpoint in blend at {LINES['wait']}")
        check("next, at a barrier", editor.run("next"), f"step in blend at {LINES['woken']}")
        dap_values(gdb, editor)
        check("next", editor.run("next"), f"step in blend at {LINES['loop']}")
        check("continue", editor.run("continue"), f"breakpoint in blend at {LINES['call']}")
        check("step in", editor.run("stepIn"), f"step in spread at {LINES['spread']}")
        check("the caller's variable", editor.evaluate("id", level=1), "5")
        check("step out", editor.run("stepOut"), f"step in blend at {LINES['call']}")
        result = editor.listing(editor.scope("Return", "Locals"))  # GDB 15 has only the second.
        check("the result", result, "*(return) = {5, 10, 15, 20, 25, 30, 35, 40}*")
        gdb.request("continue", threadId=1)
        check("the end", gdb.event("exited")["exitCode"], "0")
        check("a log point", (gdb.output.count("id="), "id=5\n" in gdb.output), "(1, True)")
        check("no exception", gdb.output.count("Python Exception"), "0")


def main(protocol, cldbg, *options):
    words = [cldbg, "debug", relpath(KERNEL), "--kernel", "blend", "--work-item", "5", *options]
    if protocol == "dap":
        dap_session(words)
    elif protocol == "new-ui":
        second_ui_session(words)
    else:
        mi_session(words, is_async=protocol == "mi-async")


main(*sys.argv[1:])
