"""Read exact values from text such as "(1 - exp(-2))/8", without running the text as code."""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any
from unicodedata import normalize

import sympy

from .typed import NUMBER

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS = {name: getattr(sympy, name) for name in ("sqrt", "exp", "log", "sin", "cos", "tanh")}
CONSTANTS = {"pi": sympy.pi, "oo": sympy.oo, "inf": sympy.oo, "nan": sympy.nan}
SIGNS = str.maketrans("−–×·⋅÷{}", "--***/()")
SPELLINGS = {"^": "**", "√": "sqrt", "ln": "log"}

NAME = r"[^\W\d]\w*"
FUNCTION = rf"(?:√|(?<![^\W\d])(?:{'|'.join(FUNCTIONS)}|ln)(?![^\W\d]))"
# Only these multiply without a sign, so that "12 kg" and "one half" are no formulas.
FACTOR = rf"[()]|{FUNCTION}|pi|[^\W\d_][\d_]*"

MOST_CHARACTERS = 1000
LARGEST_EXPONENT = 1000
LARGEST_DEGREE = 100
MOST_BITS = 100_000
MOST_TERMS = 200


def as_python(text: str) -> str:
    """Respell a formula as people type it. What could be read in two ways is refused.

    >>> as_python("2x² − ln 2 + 5%")
    '2 * x ** ( 2 ) - log ( 2 ) + ( 5 / 100 )'
    """
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda power: f"^({normalize('NFKC', power[0])})", text)
    text = re.sub(rf"({NUMBER})\s*%", r"(\1/100)", text.translate(SIGNS).replace("**", "^"))
    text = re.sub(rf"({FUNCTION})\s*({NUMBER}|(?!{FUNCTION}){NAME})(?=(.?))", _bracketed, text)
    tokens, dividing = ["+"], [False]  # For each open bracket: has its latest term a "/"?
    for gap, token in re.findall(rf"(\s*)({NUMBER}|{NAME}|\S)", text):
        if not re.fullmatch(rf"{NUMBER}|{NAME}|[-+*/^()√]", token):
            advice = "; write a decimal with a point, and no thousands separator" * (token == ",")
            raise SyntaxError(f"{token!r} is not arithmetic{advice}")
        last = tokens[-1]
        if last not in "+-*/^(" and token not in "+-*/^)" and not re.fullmatch(FUNCTION, last):
            if not (re.fullmatch(f"{NUMBER}|{FACTOR}", last) and re.fullmatch(FACTOR, token)):
                raise SyntaxError(f"'{last} {token}' is not arithmetic; a product needs *")
            if dividing[-1] and not gap:
                raise SyntaxError("a/bc is ambiguous; write (a/b)c or a/(bc)")
            tokens.append("*")
        tokens.append(token)
        if token in "()":
            dividing = [*dividing, False] if token == "(" else dividing[:-1] or [False]
        elif token in "+-*/":
            dividing[-1] = token == "/"
    return " ".join(SPELLINGS.get(token, token) for token in tokens[1:])


def parse_expression(text: str) -> sympy.Expr:
    """Read arithmetic on numbers and symbols. A decimal is read exactly: "0.1" is 1/10.

    >>> parse_expression("0.25 + a/2"), parse_expression("2p(1 - p)"), parse_expression("√8")
    (a/2 + 1/4, 2*p*(1 - p), 2*sqrt(2))
    """

    def read(node: ast.expr) -> sympy.Expr:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                digits = str(ast.get_source_segment(source, node))
                _limit_power(sympy.S.One, sympy.Integer(digits.lower().partition("e")[2] or 0))
                return sympy.Rational(digits)
            case ast.Name(id=name):
                return CONSTANTS.get(name, sympy.Symbol(name))
            case ast.UnaryOp(op=sign, operand=operand) if type(sign) in OPERATORS:
                return OPERATORS[type(sign)](read(operand))
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in OPERATORS:
                first, second = read(left), read(right)
                if type(sign) is ast.Pow:
                    _limit_power(first, second)
                return OPERATORS[type(sign)](first, second)
            case ast.Call(func=ast.Name(id=name), args=[argument]) if name in FUNCTIONS:
                inner = read(argument)
                if name in ("exp", "sqrt"):
                    _limit_power(*((sympy.E, inner) if name == "exp" else (inner, sympy.S.Half)))
                return FUNCTIONS[name](inner)
        raise SyntaxError(f"{ast.unparse(node)!r} is not arithmetic")

    try:
        if len(text) > MOST_CHARACTERS:
            raise SyntaxError(f"it is too long, at more than {MOST_CHARACTERS} characters")
        source = as_python(text)
        value = read(ast.parse(source, mode="eval").body)
        for part in sympy.postorder_traversal(value):
            if part.is_Pow and part.exp.is_Rational and abs(part.exp) > LARGEST_DEGREE:
                raise SyntaxError(f"a power of {part.base} is above {LARGEST_DEGREE}")
            if max(count_terms(part)) > MOST_TERMS:
                raise SyntaxError(f"multiplied out, it could have more than {MOST_TERMS} terms")
    except (SyntaxError, RecursionError) as error:
        shown, reason = text[:60] + "…" * (len(text) > 60), getattr(error, "msg", "it is too long")
        raise ValueError(f"cannot read {shown!r} as a number or formula: {reason}") from None
    return value


def count_terms(value: sympy.Expr) -> tuple[int, int]:
    """Bound the terms above and below the line once a formula is multiplied out."""
    if value.is_Pow and value.exp.is_Rational:
        degree = math.ceil(abs(value.exp))
        top, bottom = (math.comb(n + degree - 1, degree) for n in count_terms(value.base))
        return (top, bottom) if value.exp > 0 else (bottom, top)
    parts = [count_terms(part) for part in value.args if value.is_Add or value.is_Mul]
    bottom = math.prod(below for _, below in parts)
    if value.is_Add:
        return sum(above * bottom // below for above, below in parts), bottom
    return math.prod(above for above, _ in parts), bottom


def _bracketed(call: re.Match[str]) -> str:
    function, argument, after = call.groups()
    # By custom √2/2 is half of √2. No custom settles log 3/2, or log2(8).
    if re.match(r"[\w(^]", after) or (after == "/" and function != "√"):
        raise SyntaxError(f"put the argument of {function} in brackets")
    return f"{function}({argument})"


def _limit_power(base: sympy.Expr, exponent: sympy.Expr) -> None:
    size = max(abs(term.as_coeff_Mul()[0]) for term in sympy.Add.make_args(exponent))
    size = abs(exponent.evalf()) if exponent.is_number else size
    if size.is_finite and size > LARGEST_EXPONENT:
        raise SyntaxError(f"an exponent is above {LARGEST_EXPONENT}")
    # Powers of powers outgrow memory although each exponent is small, and a root is factorised.
    bits = sum(r.p.bit_length() + r.q.bit_length() for r in base.atoms(sympy.Rational))
    if size.is_finite and bits * max(size, 0 if exponent.is_Integer else 100) > MOST_BITS:
        raise SyntaxError("a power has too many digits")
