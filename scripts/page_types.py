"""Writes the types of what the server and the page send each other, so that `tsc` holds the page to them."""

import json
from pathlib import Path

from msgspec import inspect

from tracker.public.phone import Body, Reply, Snapshot

TARGET = Path(__file__).parent.parent / ".page_cache" / "server.d.ts"
SIMPLE = {
    inspect.StrType: "string",
    inspect.IntType: "number",
    inspect.BoolType: "boolean",
    inspect.NoneType: "null",
}


class Declarations:
    def __init__(self):
        self.by_name = {}

    def written(self, type, is_sent_by_page):
        """The type in TypeScript. Any struct within it is declared on the way."""

        def of(inner):
            return self.written(inner, is_sent_by_page)

        match type:
            case inspect.StructType(cls=struct):
                may_omit = is_sent_by_page or struct.__struct_config__.omit_defaults
                self.by_name[struct.__name__] = [
                    f"{field.encode_name}{'?' if may_omit and not field.required else ''}: {of(field.type)};"
                    for field in type.fields
                ]
                return struct.__name__
            case inspect.UnionType():
                return " | ".join(map(of, type.types))
            case inspect.LiteralType():
                return " | ".join(map(json.dumps, type.values))
            case inspect.ListType():
                return f"Array<{of(type.item_type)}>"
            case inspect.TupleType():
                return f"[{', '.join(map(of, type.item_types))}]"
            case inspect.DictType():
                return f"Record<{of(type.key_type)}, {of(type.value_type)}>"
        return SIMPLE[type.__class__]


def main():
    declarations = Declarations()
    for struct in (Snapshot, Reply, Body):
        declarations.written(inspect.type_info(struct), is_sent_by_page=struct is Body)
    lines = [f"  interface {name} {{ {' '.join(fields)} }}" for name, fields in declarations.by_name.items()]
    TARGET.parent.mkdir(exist_ok=True)
    TARGET.write_text("\n".join(["declare namespace Server {", *lines, "}", ""]))


if __name__ == "__main__":
    main()
