"""Seeded random parses, and random well-typed rule text to run on them."""

import re
from random import Random

from language.interpreter import Interpreter
from parses import parse

from hybridcoref.document import Document
from hybridcoref.language.compiler import RuleText, compile_rules
from hybridcoref.resolution.case import Case

MARKABLES = """
markable noun from word.left_edge to word when word.tag == "NN"
markable single when word.tag in ["NNP", "PRP"]
"""
WORDS = ["Ann/NNP", "Bo/NNP", "she/PRP", "he/PRP", "cat/NN", "Cat/NN", "saw/VBD", "the/DT"]
RELATIONS = ["nsubj", "dobj", "poss", "conj", "det", "ccomp"]
COLLECTIONS = {"words": "word", "nodes": "node", "mentions": "mention"}
COLLECTIONS |= {"strings": "string", "numbers": "number"}

# <type> is any expression of that type, and <for:type> a comprehension of such items.
FORMS = {
    "truth": """
        <truth> and <truth>; <truth> or <truth> or <truth>; not <truth>; <truth> == <truth>;
        <number> < <number>; <number> >= <number>; <number> == <number>; <word> <= <word>;
        <mention> > <mention>; <node> == <node>; <string> == <string>; <string> != <string>;
        <string> in pets; <string> not in ["NN", "she", "nsubj"]; <string> in <string>;
        <string> in <strings>; <word> in <words>; <number> not in <numbers>;
        any(<for:truth>); all(<for:truth>); exists(<words>); exists(<for:mention>);
        known(<word>); known(<number>); known(<strings>); holds(<truth>);
        dominates(<node>, <node>); starts_with(<string>, <string>);
        (<string>, <number>) == (<string>, <number>); <mention>.sort == <mention>.sort;
        (<word>, <truth>) in [(<word>, true), (<word>, <truth>)]""",
    "number": """
        <word>.index; <mention>.index; <mention>.sentence; <node>.sentence; <string>.length;
        <number> + <number>; <number> - <number>; <number> * <number>; floor(<number> / <number>);
        -<number>; abs(<number>); min(<number>, <number>); count(<words>); count(<mentions>);
        count(not <for:truth>); sum(<numbers>); min(<numbers>); max(<numbers>)""",
    "string": """
        <word>.lower; <word>.tag; <word>.dep; <mention>.text; <node>.label; <string>.upper;
        <string> + <string>; concat(<strings>); first(<strings>); greatest(<by:string>)""",
    "word": """
        <mention>.head; <mention>.first_word; <node>.head; <word>.parent; <word>.next;
        <word>.previous; <word>.left_edge; first(<words>); last(<words>); least(<by:word>)""",
    "node": "<word>.phrase; <node>.parent; first(<nodes>); last(<nodes>)",
    "mention": "<mention>.previous; <mention>.next; last(<mentions>); greatest(<by:mention>)",
    "words": """
        <word>.children; <word>.ancestors; <word>.earlier; <word>.later; span(<word>, <word>);
        [<for:word>]; [<word>, <word>]""",
    "nodes": "<node>.children; <node>.ancestors; [<for:node>]",
    "mentions": """
        <mention>.earlier; <mention>.later; between(<mention>, <mention>); all_mentions;
        [<for:mention>]""",
    "strings": "[<for:string>]; [<for:string>]; <string>.split; pets; [<string>, <string>]",
    "numbers": "[<for:number>]; [<number>, <number>]",
}
LEAVES = {
    "truth": '<word>.tag == "NN"; <word>.parent.tag != "NN"; <number> < <number>; true; false',
    "number": "<word>.index; <word>.sentence; <word>.parent.index; 1; 2; 0.5",
    "string": '<word>.lower; <word>.tag; <word>.parent.tag; "cat"',
    "word": "<mention>.head",
    "node": "<word>.phrase",
    "mention": "first(all_mentions)",
    "words": "<word>.children; <word>.ancestors; <word>.earlier",
    "nodes": "<node>.ancestors; <node>.children",
    "mentions": "<mention>.earlier; all_mentions",
    "strings": "pets; [w.tag for w in <word>.ancestors]; [w.lower for w in <word>.children]",
    "numbers": "[1, 2]; [w.index for w in <word>.children]",
}
# The shapes that the planner takes apart. <a:type> reads the item alone, and <b:type> the rest.
SEARCHABLE = """
    <a:truth>; <b:truth>; <a:string> == <b:string>; <b:number> == <a:number>;
    <a:truth> == <b:truth>; <b:string> in <a:strings>; <a:string> in <b:strings>;
    <b:word> in <a:words>; <b:number> - <a:number> <= 2; abs(<a:number> - <b:number>) < 2;
    <a:number> + 1 > <b:number>; <a:word> < <b:word>; <b:word> <= <a:word>;
    <a:string> != <b:string>; <a:word> == <b:word>; dominates(<a:node>, <b:node>);
    <a:string> == <b:string> or <b:number> == <a:number>;
    <a:truth> and <b:truth> or <a:word>.parent == <b:word>;
    any(v == <a:word> for v in <b:words>); exists(v for v in <a:words> if v == <b:word>)"""
PAIR = {"anaphor": "mention", "antecedent": "mention"}


def random_parse(random, sentences=3):
    def words(first, last, head):
        """A projective tree over these places."""
        if first > last:
            return []
        top = random.randint(first, last)
        relation = f"{random.choice(RELATIONS)}/{head}" if head >= 0 else "ROOT"
        word = f"{random.choice(WORDS)}/{relation}"
        return [*words(first, top - 1, top), word, *words(top + 1, last, top)]

    return parse(*(" ".join(words(0, random.randint(1, 4), -1)) for _ in range(sentences)))


class Writer:
    """A scope maps each variable to its type."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.forms = {type_: self.options(text) for type_, text in FORMS.items()}
        self.statements = [
            'list pets = cat, "the cat", NN, she',
            "define sort(m) = (m.head.parent.tag, m.head.tag)",
        ]
        for number in range(4):
            self.define(f"f{number}")

    @staticmethod
    def options(text):
        return [option.strip() for option in text.split(";")]

    def define(self, name):
        kinds = self.random.choices(["mention", "word", "word", "node", "number"], k=2)
        parameters = dict(zip("xy"[: self.random.randint(1, 2)], kinds, strict=False))
        type_ = self.random.choice(list(FORMS))
        body = self.expression(type_, parameters, 2)
        self.statements.append(f"define {name}({', '.join(parameters)}) = {body}")
        self.forms[type_] += [f"{name}({', '.join(f'<{t}>' for t in parameters.values())})"] * 3

    def expression(self, type_, scope, depth):
        choose, names = self.random.choice, [name for name in scope if scope[name] == type_]
        if names and (depth <= 0 or self.random.random() < 0.5):
            return choose(names)
        if depth <= 0 and type_ == "word" and "node" in scope.values():
            return f"{self.expression('node', scope, 0)}.head"
        forms = self.options(LEAVES[type_]) if depth <= 0 else self.forms[type_]
        if depth > 0 and self.random.random() < 0.15:
            forms = ["if <truth> then <T> else <T>", "if <truth> then unknown else <T>"]
            forms += ["if <truth> then <T> else if <truth> then <T> else <T>"]
            forms += ["otherwise(<T>, <T>)"] * (type_ not in COLLECTIONS)
        form = choose(forms).replace("<T>", f"<{type_}>")
        return f"({self.filled(form, {'': scope}, depth - 1)})"

    def filled(self, form, scopes, depth):
        def fill(match):
            if match[1] in ("for", "by"):
                return self.comprehension(match[2], scopes[""], depth, match[1] == "by")
            return self.expression(match[2], scopes[match[1] or ""], depth)

        return re.sub(r"<(?:(\w+):)?(\w+)>", fill, form)

    def comprehension(self, type_, scope, depth, ordered):
        kind, name = self.random.choice(list(COLLECTIONS)), self.random.choice("xyz")
        inner, source = {**scope, name: COLLECTIONS[kind]}, self.expression(kind, scope, depth)
        text = f"{self.expression(type_, inner, depth)} for {name} in {source}"
        if self.random.random() < 0.7:
            text += f" if {self.condition(name, inner, min(depth, 1))}"
        if ordered or self.random.random() < 0.2:
            text += f" by {self.expression('number', inner, depth)}"
        return text

    def condition(self, item="antecedent", scope=PAIR, depth=1):
        others = {name: type_ for name, type_ in scope.items() if name != item}
        scopes = {"a": {item: scope[item]}, "b": others, "": scope}
        forms = [*self.options(SEARCHABLE), "<truth>"]
        parts = self.random.sample(forms, self.random.choice([1, 1, 2, 3]))
        depths = (self.random.randint(0, depth) for _ in parts)
        return " and ".join(
            f"({self.filled(part, scopes, d)})" for part, d in zip(parts, depths, strict=True)
        )

    def case(self, rules, sentences=3):
        """A random text under the rules, and the interpreter for it."""
        self.text = "\n".join([MARKABLES, *self.statements, rules])
        found = random_parse(self.random, sentences)
        case = Case(compile_rules([RuleText(self.text)]), Document(found.text), found)
        return case, Interpreter(case.tables, self.statements)
