"""Reads a JSON list of `[expression, pairs of words]`, and prints what CPython makes of each pair, in doubles."""

import json
import math
import struct
import sys


def single(bits):
    return struct.unpack("<f", struct.pack("<I", bits))[0]


def signed(bits):
    return bits - (bits >> 31 << 32)


def outcome(code, x, y):
    try:
        value = eval(code, {"math": math, "a": single(x), "b": single(y), "m": signed(x), "n": signed(y)})
    except (ArithmeticError, ValueError) as error:
        if "complex" in str(error):
            return {"type": "ValueError"}
        return {"type": type(error).__name__, "message": str(error)}
    if isinstance(value, complex):
        return {"type": "ValueError"}
    if isinstance(value, float):
        return {"float": json.dumps(value)}
    return {"text": value} if isinstance(value, str) else {"int": str(int(value))}


jobs = [(compile(text, "", "eval"), pairs) for text, pairs in json.load(sys.stdin)]
json.dump([[outcome(code, *pair) for pair in pairs] for code, pairs in jobs], sys.stdout)
