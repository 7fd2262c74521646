"""Numba's front end, cut down to what kernels need.

They have no reference counts and no generators, so the lifetimes of their variables are never worked out.
"""

from typing import Any

from numba.core import compiler_machinery, interpreter, ir_utils, ssa, transforms, typed_passes, untyped_passes
from numba.core.rewrites import static_getitem, static_raise

from . import shortcuts
from .lowering import Lowering

# For constant indices into tuples, and for the messages of assertions
_REWRITES = (static_getitem.RewriteConstGetitems, static_getitem.RewriteConstSetitems, static_raise.RewriteConstRaises)
_NEEDLESS_PEEPHOLES = (interpreter.peep_hole_delete_with_exit, interpreter.peep_hole_fuse_dict_add_updates)


class _Interpreter(interpreter.Interpreter):  # type: ignore[misc]
    def post_process(self, peepholes: list[Any], function: Any) -> Any:
        return super().post_process([each for each in peepholes if each not in _NEEDLESS_PEEPHOLES], function)


def _translate(state: Any) -> None:
    state.func_ir = _Interpreter(state.func_id).interpret(state.bc)
    state.func_ir.blocks = transforms.canonicalize_cfg(state.func_ir.blocks)


def _rewrite(state: Any) -> None:
    blocks = state.func_ir.blocks
    for rewrite in (kind(state) for kind in _REWRITES):
        for label in blocks:
            while rewrite.match(state.func_ir, blocks[label], None, None):
                blocks[label] = rewrite.apply()


def _to_ssa(state: Any) -> None:
    state.func_ir = ssa.reconstruct_ssa(state.func_ir)
    state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)


def _strip_phis(state: Any) -> None:
    state.func_ir = typed_passes.PreLowerStripPhis()._strip_phi_nodes(state.func_ir)
    state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)


_PASSES = (
    _translate,
    untyped_passes.FixupArgs().run_pass,
    shortcuts.inline_min_and_max,
    _rewrite,
    _to_ssa,
    typed_passes.NopythonTypeInference().run_pass,
    _strip_phis,
    Lowering().run_pass,
    typed_passes.NoPythonBackend().run_pass,
)


class Passes(compiler_machinery.PassManager):  # type: ignore[misc]
    """Numba's own manager would time, log and check each pass."""

    def run(self, state: Any) -> None:
        for run_pass in _PASSES:
            run_pass(state)
