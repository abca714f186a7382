"""Reads a JSON list of sources, and prints the syntax tree of each, or why CPython refuses it. None of them is run."""

import ast
import json
import sys
import warnings

OPERATORS = (ast.operator, ast.unaryop, ast.cmpop, ast.boolop)
LEFT_OUT = {"ctx", "kind", "type_comment", "type_ignores"}


def constant(value: object) -> object:
    if isinstance(value, (bool, str, type(None))):
        return value
    if isinstance(value, int):
        return {"type": "int", "text": hex(value)}
    if isinstance(value, float):
        return {"type": "float", "text": json.dumps(value)}
    if isinstance(value, complex):
        return {"type": "complex", "text": json.dumps(value.imag)}
    if isinstance(value, bytes):
        return {"type": "bytes", "text": value.decode("latin-1")}
    return {"type": "ellipsis", "text": ""}


def plain(node: object, lines: "list[bytes]") -> object:
    if isinstance(node, list):
        return [plain(item, lines) for item in node]
    if isinstance(node, OPERATORS):
        return type(node).__name__
    if not isinstance(node, ast.AST):
        return node
    result: "dict[str, object]" = {"kind": type(node).__name__}
    if hasattr(node, "lineno"):
        result["line"] = node.lineno
        result["column"] = len(lines[node.lineno - 1][: node.col_offset].decode(errors="replace")) + 1
    for name, value in ast.iter_fields(node):
        if name not in LEFT_OUT:
            result[name] = constant(value) if isinstance(node, ast.Constant) else plain(value, lines)
    return result


def answer(source: str) -> str:
    try:
        # The parser alone lets through a `break` outside a loop and the like.
        compile(source, "<source>", "exec", dont_inherit=True)
        return json.dumps({"tree": plain(ast.parse(source), source.encode().split(b"\n"))})
    except SyntaxError as error:
        return json.dumps({"message": error.msg, "line": error.lineno or 1, "column": max(error.offset or 1, 1)})
    except (RecursionError, MemoryError):
        return json.dumps({"message": "the file is nested too deeply for CPython", "line": 1, "column": 1})


if sys.version_info < (3, 10):
    sys.exit("it is Python " + sys.version.split()[0])
warnings.simplefilter("ignore")
sys.setrecursionlimit(5000)
print("[" + ",".join(answer(source) for source in json.load(sys.stdin.buffer)) + "]")
