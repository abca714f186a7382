"""Rewrites a syntax tree so that CPython gives it picpy's meaning.

Stores to declared types and registers wrap, and `x[n]` on an integer is a bit. Every operation that picpy may
answer with OverflowError is passed to `_watch`, and every pass of a loop calls `_tick`.
"""

import ast

from picpy import REGISTERS, TYPES

KEEPS_LOW_BITS = (ast.Add, ast.Sub, ast.Mult, ast.BitAnd, ast.BitOr, ast.BitXor, ast.LShift, ast.Pow)
COUNTS = (ast.LShift, ast.Pow)
GROWING_BUILT_INS = {"abs", "divmod", "int", "pow", "sum"}


def type_of(annotation):
    """A type's name, ("list", item), ("tuple", *items), or None for what declares no width."""
    match annotation:
        case ast.Name(id=name) if name in TYPES:
            return name
        case ast.Subscript(value=ast.Name(id="list"), slice=item) if type_of(item):
            return ("list", type_of(item))
        case ast.Subscript(value=ast.Name(id="tuple"), slice=ast.Tuple(elts=items)):
            return ("tuple", *map(type_of, items))
    return None


def statements(body):
    """Those of one scope, at any depth."""
    for statement in body:
        yield statement
        if not isinstance(statement, ast.FunctionDef):
            yield from statements(getattr(statement, "body", []) + getattr(statement, "orelse", []))


def declarations(body):
    annotated = (s for s in statements(body) if isinstance(s, ast.AnnAssign))
    return {s.target.id: type_of(s.annotation) for s in annotated}


def bound_names(target):
    if isinstance(target, (ast.Tuple, ast.List)):
        return [name for item in target.elts for name in bound_names(item)]
    return [target.id] if isinstance(target, ast.Name) else []


def parameters(function):
    return function.args.posonlyargs + function.args.args + function.args.kwonlyargs


def placed(node, beside):
    node.lineno = node.end_lineno = beside.lineno
    node.col_offset = node.end_col_offset = 0
    return node


def load(name, beside):
    return placed(ast.Name(name, ast.Load()), beside)


def call(name, beside, *args):
    args = [arg if isinstance(arg, ast.AST) else placed(ast.Constant(arg), beside) for arg in args]
    return placed(ast.Call(load(name, beside), args, []), beside)


def assign(name, value):
    return placed(ast.Assign([placed(ast.Name(name, ast.Store()), value)], value), value)


def is_mask(op, operand):
    if not isinstance(operand, ast.Constant) or not isinstance(operand.value, int):
        return False
    return isinstance(op, ast.BitAnd) or isinstance(op, ast.Mod) and operand.value.bit_count() == 1


class Meaning(ast.NodeTransformer):
    def __init__(self, module):
        self.globals = {**dict.fromkeys(REGISTERS, "u8"), **declarations(module.body)}
        self.functions = {s.name: s for s in module.body if isinstance(s, ast.FunctionDef)}
        self.types = self.globals
        self.locals = None
        self.result = None

    def value(self, node, low_bits_only):
        """Visits an expression. If only its low bits are kept, it is not allowed to overflow."""
        if isinstance(node, ast.BinOp):
            masked = is_mask(node.op, node.right)
            ring = low_bits_only and isinstance(node.op, KEEPS_LOW_BITS)
            node.left = self.value(node.left, ring or masked)
            node.right = self.right_operand(node.op, node.right, ring)
            return node if ring or masked else call("_watch", node, node, node.lineno)
        if isinstance(node, ast.UnaryOp) and not isinstance(node.op, ast.Not):
            node.operand = self.value(node.operand, low_bits_only)
            is_safe = low_bits_only or isinstance(node.operand, ast.Constant)
            return node if is_safe else call("_watch", node, node, node.lineno)
        return self.visit(node)

    def right_operand(self, op, node, low_bits_only):
        if isinstance(op, COUNTS):
            return call("_count", node, self.visit(node))
        return self.value(node, low_bits_only)

    def visit_Constant(self, node):
        return node

    visit_Name = visit_Constant

    def visit_BinOp(self, node):
        return self.value(node, False)

    def visit_UnaryOp(self, node):
        return self.generic_visit(node) if isinstance(node.op, ast.Not) else self.value(node, False)

    def visit_Call(self, node):
        name = getattr(node.func, "id", None)
        formal = parameters(self.functions[name]) if name in self.functions else []
        declared = {arg.arg for arg in formal if type_of(arg.annotation)}
        wraps = {index for index, arg in enumerate(formal) if arg.arg in declared}
        node.func = self.visit(node.func)
        node.args = [self.value(arg, name in TYPES or index in wraps) for index, arg in enumerate(node.args)]
        for keyword in node.keywords:
            keyword.value = self.value(keyword.value, keyword.arg in declared)
        if name not in GROWING_BUILT_INS or name in self.functions:
            return node
        if name == "sum":
            return call("_sum", node, node.lineno, *node.args)
        return call("_watch", node, node, node.lineno)

    def visit_Subscript(self, node):
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.value = call("_indexable", node, node.value)
        return node

    def is_declared(self, target):
        name = target.value if isinstance(target, ast.Subscript) else target
        return isinstance(name, ast.Name) and bool(self.types.get(name.id))

    def wraps(self, names, beside):
        return [assign(n, call("_store", beside, load(n, beside), self.types[n])) for n in names if self.types.get(n)]

    def stored(self, node, targets):
        """The statement, and then the wrapping of what it bound."""
        match targets:
            case [ast.Subscript(value=ast.Name(id=name)) as target] if self.locals is None or name in self.locals:
                # The name may hold an integer, whose bits can only be set by binding it again.
                target.value = call("_hold", node, target.value)
                return [node, assign(name, call("_held", node, load(name, node))), *self.wraps([name], node)]
        return [node, *self.wraps([name for target in targets for name in bound_names(target)], node)]

    def visit_Assign(self, node):
        node.value = self.value(node.value, all(map(self.is_declared, node.targets)))
        node.targets = [self.visit(target) for target in node.targets]
        return self.stored(node, node.targets)

    def visit_AnnAssign(self, node):
        if node.value is None:
            return placed(ast.Pass(), node)
        name, declared = node.target.id, self.types.get(node.target.id)
        return assign(name, call("_declare", node, self.value(node.value, bool(declared)), declared))

    def visit_ClassDef(self, node):
        # Dataclasses and named tuples read their fields from the annotations.
        fields = [s for s in node.body if isinstance(s, ast.AnnAssign)]
        bare = [ast.copy_location(ast.AnnAssign(s.target, s.annotation, None, s.simple), s) for s in fields]
        self.generic_visit(node)
        node.body += bare
        return node

    def visit_AugAssign(self, node):
        ring = self.is_declared(node.target) and isinstance(node.op, KEEPS_LOW_BITS)
        node.target = self.visit(node.target)
        node.value = self.right_operand(node.op, node.value, ring)
        if not ring:
            node.value = call("_Operand", node, node.value, node.lineno)
        return self.stored(node, [node.target])

    def visit_While(self, node):
        self.generic_visit(node)
        wraps = self.wraps(bound_names(getattr(node, "target", None)), node)
        node.body[:0] = [placed(ast.Expr(call("_tick", node)), node), *wraps]
        return node

    visit_For = visit_While

    def visit_Return(self, node):
        if node.value:
            node.value = call("_store", node, self.value(node.value, bool(self.result)), self.result)
        return node

    def visit_FunctionDef(self, node):
        outer = self.types, self.locals, self.result
        node.args = self.visit(node.args)
        inside = list(statements(node.body))
        shared = {name for s in inside if isinstance(s, ast.Global) for name in s.names} | set(REGISTERS)
        targets = [t for s in inside for t in getattr(s, "targets", [getattr(s, "target", None)])]
        own = {name: None for target in targets for name in bound_names(target) if name not in shared}
        own |= {arg.arg: type_of(arg.annotation) for arg in parameters(node)} | declarations(node.body)
        self.types, self.locals, self.result = self.globals | own, shared | set(own), type_of(node.returns)
        body = self.generic_visit(ast.Module(node.body, [])).body
        entry = self.wraps([arg.arg for arg in parameters(node)], node)
        node.body = [placed(ast.Global(REGISTERS), node), *entry, *body]
        self.types, self.locals, self.result = outer
        return node

    def visit_arg(self, node):
        return node
