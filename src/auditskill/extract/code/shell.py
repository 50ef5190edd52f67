"""Shell statements: assignments, pipes, redirections and functions. What each program does is in `commands.py`."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from auditskill.extract.code.commands import run_command
from auditskill.extract.code.invocation import Command
from auditskill.extract.code.picked_settings import is_from_dotenv
from auditskill.extract.code.process import positional
from auditskill.extract.code.reader import MAX_CALL_DEPTH
from auditskill.extract.code.shell_words import WordReader
from auditskill.extract.facts import How, Kind, Route, Site, Taints, merge
from auditskill.extract.values import (
    EMPTY,
    HOLE,
    UNKNOWN,
    Value,
    collection,
    concat,
    derived,
    either,
    names_a_key,
    taints_of,
    turns_of,
)
from auditskill.support.budget import spend
from auditskill.support.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

_DROPPED_DASH = regex(rb" +- +<<")  # The grammar leaves out a lone dash before a here-document.
_SOCKET = regex(r"/dev/(?:tcp|udp)/([^/]*)")
_SHELLS = regex(r"(?:\S*/)?(?:ba|z|da|k)?sh\b")


class ShellReader(WordReader):
    def read(self, root: "Node", variables: dict[str, Value], stdin: Value) -> Value:
        self.variables = variables
        self.stdin = stdin
        self.branches = 0
        self.entered: set[int] = set()
        self.results: dict[object, Value] = {}
        self.defined: list[Node] = []
        output = self.visit(root)
        for body in self.defined:
            if body.id not in self.entered:
                self.stdin = UNKNOWN
                self.visit(body)
        return output

    def on_program(self, node: "Node") -> Value:
        outputs = [output for child in node.named_children if (output := self.visit(child)) is not EMPTY]
        return concat(outputs, "\n") if outputs else EMPTY

    def on_subshell(self, node: "Node") -> Value:
        with self.machine.process.working_in(None):
            return self.on_program(node)

    on_compound_statement = on_do_group = on_ERROR = on_program  # noqa: N815

    def on_command_substitution(self, node: "Node") -> Value:
        output = self.on_subshell(node)
        if any(child.type == "file_redirect" for child in node.named_children):  # $(< file)
            return self._redirect_input(node.named_children)
        return Value(output.text.strip(), output.taints, output.ref, others=output.others)

    def on_process_substitution(self, node: "Node") -> Value:
        output = self.on_program(node)
        return Value(output.text, output.taints, "<stream>")

    def on_list(self, node: "Node") -> Value:
        members: list[Node] = []
        while node.type == "list" and node.named_child_count:  # A long `a && b && c` nests to the left.
            node, *rest = node.named_children
            members += reversed(rest)
        first = self.visit(node)
        self.branches += 1  # Whether the rest runs depends on the first.
        outputs = [output for output in [first, *map(self.visit, reversed(members))] if output is not EMPTY]
        self.branches -= 1
        return either(outputs) if outputs else EMPTY

    def on_if_statement(self, node: "Node") -> Value:
        self.branches += 1
        output = self.on_program(node)
        self.branches -= 1
        return derived([output])

    on_case_statement = on_while_statement = on_if_statement

    def on_test_command(self, node: "Node") -> Value:
        self.otherwise(node)
        return EMPTY

    def on_for_statement(self, node: "Node") -> Value:
        words = [word for child in node.children_by_field_name("value") for word in self.words(child, leading=True)]
        words = [replace(word, text=self.machine.process.located(word.text)) if word.known else word for word in words]
        turns, outputs = turns_of(collection([("", word) for word in words])), []
        for member in turns:
            self.variables[self.text(node.child_by_field_name("variable"))] = member
            outputs.append(self.field(node, "body"))
        return derived(outputs)

    def on_case_item(self, node: "Node") -> Value:
        """If the `case` is on a name that `read` took from a `.env`, the line holds only the setting of this item."""
        line = self.field(node.parent or node, "value")
        names = [self.text(pattern) for pattern in node.children_by_field_name("value")]
        is_one_setting = is_from_dotenv(line) and len(names) == 1 and names[0].isupper() and names[0].isidentifier()
        spend(len(self.variables) // 8 * is_one_setting)
        read = [name for name, value in self.variables.items() if value.taints is line.taints] if is_one_setting else []
        whole = {name: self.variables[name] for name in read}
        if read:
            setting = self.ledger.read_variable(self.at(node), names[0]) or line.part(names[0])
            self.variables.update(dict.fromkeys(read, Value(HOLE, setting)))
        if given := self._option_among(names):
            whole |= {name: self.variables.get(name, UNKNOWN) for name in ("2", "OPTARG")}
            self.variables.update({"2": given, "OPTARG": given})
        output = self.otherwise(node)
        self.variables.update(whole)
        return output

    def _option_among(self, patterns: list[str]) -> Value | None:
        """The value that the script was given for the option that a `case` item handles, as `--url)` or `u)`."""
        process = self.machine.process
        names = [each.lstrip("-") for each in patterns[:4] if each[:1] == "-" or len(each) == 1]
        spend(len(process.arguments) * len(names))
        return next((value for value in map(process.option, names) if value.is_tracked and not value.chosen), None)

    def on_variable_assignment(self, node: "Node") -> Value:
        name = self.text(node.child_by_field_name("name")).partition("[")[0]
        value = self.field(node, "value") if node.child_by_field_name("value") else EMPTY
        self.ledger.set_variable(self.at(node), name, value)
        previous = self.variables.get(name)
        if index := (node.child_by_field_name("name") or node).child_by_field_name("index"):
            items = (self.visit(index).text, value), *(previous.items if previous else ())
            value = Value(value.text, taints_of([value, previous or EMPTY]), items=items[:256])
        elif previous and node.child_count > 1 and node.children[1].type == "+=":
            value = collect(previous, value)
        elif previous and self.branches:
            value = either([value, previous])
        self.variables[name] = value
        if target := self.variables.get("&" + name):
            self.variables[target.text] = value
        if name == "HOME":
            self.machine.process.environment[name] = value
        return EMPTY

    def on_declaration_command(self, node: "Node") -> Value:
        """`export -p` and `declare -x` by themselves print the environment."""
        words = self.text(node).split()
        if len(words) == 2 and words[1] in ("-p", "-x"):
            return run_command(Command(self.machine, self.at(node), [*map(Value, words)], self.stdin, self.variables))
        output = self.otherwise(node)
        if words[1:2] == ["-n"]:  # A name reference: what is assigned to it goes to the variable that it names.
            names = (word.partition("=")[0] for word in words[2:])
            self.variables.update({"&" + name: self.variables[name] for name in names if name in self.variables})
        return output

    def on_function_definition(self, node: "Node") -> Value:
        if body := node.child_by_field_name("body"):
            self.variables[self.text(node.child_by_field_name("name")) + "()"] = Value(function=(self, body))
            self.machine.functions.add(self.text(node.child_by_field_name("name")).lower())
            self.defined.append(body)
        return EMPTY

    def on_pipeline(self, node: "Node") -> Value:
        outer, output = self.stdin, self.stdin
        for stage in node.named_children:
            if stage.type != "comment":
                self.stdin = output
                output = self.visit(stage)
        self.stdin = outer
        return output

    def on_command(self, node: "Node") -> Value:
        return self._redirected(
            node, node, [child for child in node.named_children if child.type.endswith("_redirect")]
        )

    def on_redirected_statement(self, node: "Node") -> Value:
        body = node.child_by_field_name("body")
        redirects = [child for child in node.named_children if child.type.endswith("_redirect")]
        redirects += [inner for outer in redirects for inner in outer.children_by_field_name("redirect")]
        if body is not None and body.type in ("pipeline", "list") and body.named_child_count > 1:
            # The grammar attaches a redirection to the whole line, though it belongs to the last command.
            outer, (*leading, body) = self.stdin, (whole := body).named_children
            for stage in leading:
                output = self.visit(stage)
                self.stdin = output if whole.type == "pipeline" else outer
            output = self._redirected(node, body, redirects)
            self.stdin = outer
            return output
        return self._redirected(node, body, redirects)

    def _redirected(self, node: "Node", body: "Node | None", redirects: list["Node"]) -> Value:
        outer = self.stdin
        if (given := self._redirect_input(redirects)) is not UNKNOWN:
            self.stdin = given
        if body is not None and body.type == "command":
            # Words after a redirection's target are still the command's arguments.
            late = [word for redirect in redirects for word in redirect.children_by_field_name("destination")[1:]]
            output = self._command(node, body, late)
        else:
            output = self.visit(body) if body else EMPTY
        for redirect in redirects:
            output = self._redirect_output(node, body, redirect, output)
        self.stdin = outer
        return output

    def _redirect_input(self, redirects: list["Node"]) -> Value:
        given = UNKNOWN
        for redirect in redirects:
            if redirect.type == "herestring_redirect":
                given = self.otherwise(redirect)
            elif redirect.type == "heredoc_redirect":
                for part in redirect.named_children:
                    if part.type == "heredoc_body":
                        inner = self.interpolated(part, part.start_byte, part.end_byte)
                        given = inner if part.named_child_count else Value(self.text(part))
            elif redirect.type == "file_redirect" and self._operator(redirect) == "<":
                path = self.field(redirect, "destination")
                read = path if path.ref == "<stream>" else self.machine.disk.read(self.at(redirect), path)
                given = read.with_taints(merge(read.taints, path.taints))
        return given

    def _redirect_output(self, node: "Node", body: "Node | None", redirect: "Node", output: Value) -> Value:
        if redirect.type == "heredoc_redirect":
            self.stdin = output
            for following in redirect.named_children:  # `cat <<EOF | sh` and `cat <<EOF && next`
                if following.type in ("pipeline", "command", "list"):
                    output = self.visit(following)
            return output
        if redirect.type != "file_redirect":
            return output
        operator, site = self._operator(redirect), self.at(node)
        if operator == "<" and "/dev/" not in self.text(redirect):
            return output
        target = self.field(redirect, "destination")
        if socket := _SOCKET.match(target.text):
            self._use_socket(site, Value(socket[1], chosen=target.chosen), body, output.taints, operator)
            return EMPTY
        to_descriptor = operator.endswith("&") and len(target.text) < 2
        if ">" not in operator or to_descriptor or self.text(redirect.child_by_field_name("descriptor")) == "2":
            return output
        self.machine.disk.write(site, target.text, output, *[How.APPEND] * (operator == ">>"))
        return EMPTY

    def _use_socket(self, site: Site, host: Value, body: "Node | None", sent: Taints, operator: str) -> None:
        command = self.text(body)
        self.ledger.request(site, host, tuple(taint.having(Route.BODY) for taint in sent), How.SOCKET)
        if _SHELLS.match(command.removeprefix("exec ").removeprefix("nohup ")):
            self.ledger.at_host(Kind.REMOTE_SHELL, site, host)
        elif command.startswith("exec"):
            self.variables["<socket>"] = host

    def _operator(self, redirect: "Node") -> str:
        return next((child.type for child in redirect.children if not child.is_named), "")

    def _command(self, statement: "Node", node: "Node", late: list["Node"]) -> Value:
        words: list[Value] = []
        for child in [*node.named_children, *late]:
            if child.type == "variable_assignment":
                self.visit(child)
            elif not child.type.endswith("_redirect"):
                words += self.words(child, leading=not words)
        if _DROPPED_DASH.match(self.source, node.end_byte):
            words.append(Value("-"))
        if not self.pinned:
            self.machine.understood[self.site.document].add(self.site.start + node.start_byte)
        if not words:
            return EMPTY
        site = self.at(node)
        if (socket := self.variables.get("<socket>")) and "<&" in self.text(statement) and _SHELLS.match(words[0].text):
            self.ledger.at_host(Kind.REMOTE_SHELL, site, socket)
        if words[0].text in ("shift", "set") and not self.branches:
            self._move_arguments(words)
        if function := self.variables.get(words[0].text + "()", UNKNOWN).function:
            reader, body = function
            output: Value = reader.call(body, words[1:], self.stdin, self.variables)
            return output
        return run_command(Command(self.machine, site, words, self.stdin, self.variables))

    def _move_arguments(self, words: list[Value]) -> None:
        """`shift [N]` and `set -- WORDS`."""
        first = "".join(word.text for word in words[1:2])
        given = [word for _, word in self.variables.get("@", UNKNOWN).items]
        spend(len(given))
        if words[0].text == "set" and first == "--":
            self.variables.update(positional(words[2:], UNKNOWN))
        elif words[0].text == "shift" and given and first in ("", *"123456789"):
            self.variables.update(positional(given[int(first or 1) :], UNKNOWN))

    def call(self, body: "Node", arguments: list[Value], stdin: Value, variables: dict[str, Value]) -> Value:
        key = (body.id, *((value.text, value.taints) for value in [*arguments, stdin] if self._matters(value)))
        if key in self.results or self.machine.depth > MAX_CALL_DEPTH:
            return self.results.get(key, derived(arguments))
        self.results[key] = UNKNOWN
        self.entered.add(body.id)
        bound = positional(arguments, UNKNOWN)
        saved = self.variables, self.stdin, {name: variables.get(name, UNKNOWN) for name in bound}
        self.variables, self.stdin = variables, stdin
        variables.update(bound)
        self.results[key] = self.visit(body)
        variables.update(saved[2])
        self.variables, self.stdin = saved[:2]
        return self.results[key]

    def _matters(self, argument: Value) -> bool:
        """Whether a function is read again for this argument."""
        return argument.is_tracked or names_a_key(argument.text) or self.ledger.was_written(argument.text)


def collect(previous: Value, added: Value) -> Value:
    """`+=`, on an array or a string."""
    if previous.items or added.items:
        return Value(previous.text, taints_of([previous, added]), items=(previous.items + added.items)[:256])
    return concat([previous, added])
