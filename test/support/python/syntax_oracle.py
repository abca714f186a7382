"""Reads a JSON list of sources, and prints CPython's tree of each, or the line at which it refuses it."""

import ast
import json
import re
import struct
import sys
import warnings

OPERATORS = (ast.operator, ast.unaryop, ast.cmpop, ast.boolop)
LEFT_OUT = {"ctx", "kind", "type_comment", "type_ignores", "type_params"}


def constant(value):
    if isinstance(value, (bool, str, type(None))):
        return value
    if isinstance(value, int):
        return {"int": hex(value)}
    if isinstance(value, float):
        return {"float": struct.pack(">d", value).hex()}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if isinstance(value, complex):
        return {"kind": "Complex", "imaginary": constant(value.imag)}
    return {"kind": "Ellipsis"}


def plain(node, lines):
    if isinstance(node, list):
        return [plain(item, lines) for item in node]
    if isinstance(node, OPERATORS):
        return type(node).__name__
    if not isinstance(node, ast.AST):
        return node
    result = {"kind": type(node).__name__}
    if lines and hasattr(node, "lineno"):
        result["line"] = node.lineno
        result["column"] = len(lines[node.lineno - 1].encode()[: node.col_offset].decode()) + 1
    for name, value in ast.iter_fields(node):
        if name in LEFT_OUT:
            continue
        # Places inside an f-string differ between releases of CPython.
        inner = None if isinstance(node, ast.JoinedStr) else lines
        result[name] = constant(value) if isinstance(node, ast.Constant) else plain(value, inner)
    return result


def verdict(source):
    try:
        compile(source.encode(), "main.py", "exec", dont_inherit=True)
    except SyntaxError as error:
        return {"line": error.lineno, "message": error.msg}
    lines = re.split(r"\r\n|\r|\n", source.removeprefix("\ufeff"))
    return {"tree": plain(ast.parse(source.encode()), lines)}


warnings.simplefilter("ignore")
json.dump([verdict(source) for source in json.load(sys.stdin.buffer)], sys.stdout)
