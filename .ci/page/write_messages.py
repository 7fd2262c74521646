"""Write the page's `messages.d.ts` from the server's types. With `--check`, fail if the file is out of date."""

import json
import sys
from pathlib import Path
from typing import get_origin

from msgspec import inspect

from sheepsearch.board.messages import KINDS, About

TARGET = Path(__file__).parents[2] / "cli/sheepsearch_cli/board/page/messages.d.ts"
HEADING = "// What the server sends. It is made from `sheepsearch/board/messages.py`, which says what each field means."
PLAIN = {inspect.IntType: "number", inspect.FloatType: "number", inspect.StrType: "string", inspect.BoolType: "boolean"}
PLAIN[inspect.BytesType] = "string"  # in Base64

interfaces: dict[str, str] = {}


def spell(kind: inspect.Type, may_be_null: bool = True) -> str:
    match kind:
        case inspect.StructType() if get_origin(kind.cls) is About:
            return f"{{ at: number; data: {spell(kind.fields[1].type)} }}"
        case inspect.StructType():
            declare(kind)
            return kind.cls.__name__
        case inspect.UnionType():
            return " | ".join(spell(each) for each in kind.types if may_be_null or each != inspect.NoneType())
        case inspect.LiteralType():
            return " | ".join(map(json.dumps, kind.values))
        case inspect.CollectionType():
            item = spell(kind.item_type)
            return f"({item})[]" if " | " in item else f"{item}[]"
        case inspect.TupleType():
            return f"[{', '.join(map(spell, kind.item_types))}]"
        case inspect.DictType():
            return f"Record<string, {spell(kind.value_type)}>"
        case inspect.NoneType():
            return "null"
    return PLAIN[type(kind)]


def declare(struct: inspect.StructType) -> None:
    lines = []
    for field in struct.fields:
        is_optional = struct.cls.__struct_config__.omit_defaults and not field.required
        lines.append(f"  {field.name}{'?' * is_optional}: {spell(field.type, may_be_null=not is_optional)};")
    interfaces[struct.cls.__name__] = "\n".join([f"export interface {struct.cls.__name__} {{", *lines, "}"])


if __name__ == "__main__":
    messages = (f'  | {{ kind: "{name}"; data: {spell(inspect.type_info(kind))} }}' for name, kind in KINDS.items())
    union = "\n".join(["export type Message =", *messages]) + ";"
    text = "\n\n".join([HEADING, "export type Point = [number, number];", *interfaces.values(), union]) + "\n"
    if "--check" not in sys.argv:
        TARGET.write_text(text, encoding="utf-8")
    elif TARGET.read_text(encoding="utf-8") != text:
        sys.exit(f"{TARGET.name} is out of date: run python .ci/page/{Path(__file__).name}")
