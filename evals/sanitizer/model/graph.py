"""Builds an int8 ONNX graph from a BERT-family token classifier's weights, without PyTorch."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

# One layer's query, key, value, attention output and its norm, two dense layers and their norm.
_BERT = (
    "encoder.layer.{}.",
    "attention.self.query attention.self.key attention.self.value attention.output.dense "
    "attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm",
)
_DISTILBERT = (
    "transformer.layer.{}.",
    "attention.q_lin attention.k_lin attention.v_lin attention.out_lin "
    "sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm",
)
_FAMILIES = {
    "bert": ("bert.", *_BERT),
    "distilbert": ("distilbert.", *_DISTILBERT),
    "roberta": ("roberta.", *_BERT),
    "xlm-roberta": ("roberta.", *_BERT),
    "camembert": ("roberta.", *_BERT),
}


def build(weights: Path, config: dict[str, Any], target: Path) -> None:
    """Write a graph from one text's token `ids` to each token's label `probabilities`."""
    if config.get("model_type") not in _FAMILIES:
        raise ValueError(f"its architecture is not one of {', '.join(_FAMILIES)}")
    if config.get("hidden_act", config.get("activation")) != "gelu":
        raise ValueError("its activation function is not gelu")
    root, layer, names = _FAMILIES[config["model_type"]]
    graph = _Graph(weights, epsilon=config.get("layer_norm_eps", 1e-12))
    # RoBERTa counts positions from after its padding token.
    first_position = config["pad_token_id"] + 1 if root == "roberta." else 0
    state = graph.embed(f"{root}embeddings.", first_position)
    heads = config.get("num_attention_heads") or config["n_heads"]
    for number in range(config.get("num_hidden_layers") or config["n_layers"]):
        *projections, mix, first_norm, widen, narrow, second_norm = (
            root + layer.format(number) + name for name in names.split()
        )
        attended = graph.attend(graph.dense(state, *projections), heads)
        state = graph.norm(graph.node("Add", state, graph.dense(attended, mix)), first_norm)
        widened = graph.node("Gelu", graph.dense(state, widen))
        state = graph.norm(graph.node("Add", state, graph.dense(widened, narrow)), second_norm)
    weight, bias = (graph.constant(graph.tensor(f"classifier.{p}")) for p in ("weight", "bias"))
    graph.save(graph.node("Softmax", graph.node("Gemm", state, weight, bias, transB=1)), target)


class _Graph:
    def __init__(self, weights: Path, *, epsilon: float) -> None:
        self._weights = weights
        self._epsilon = epsilon
        self._model = helper.make_model(
            helper.make_graph([], "names", [], []),
            opset_imports=[helper.make_opsetid("", 20)],
            ir_version=9,
        )
        self._graph = self._model.graph

    def tensor(self, name: str) -> NDArray[np.float32]:
        # Opened for each tensor, so that the whole file is never resident.
        with safe_open(self._weights, "np") as file:
            return np.asarray(file.get_tensor(name), np.float32)

    def constant(self, value: ArrayLike) -> str:
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def embed(self, prefix: str, first_position: int) -> str:
        words = self.constant(self.tensor(f"{prefix}word_embeddings.weight").astype(np.float16))
        positions = self.tensor(f"{prefix}position_embeddings.weight")[first_position:]
        if not prefix.startswith("distilbert"):
            positions = positions + self.tensor(f"{prefix}token_type_embeddings.weight")[0]
        total = self.node(
            "Add",
            self.node("Cast", self.node("Gather", words, "ids"), to=TensorProto.FLOAT),
            self.node(
                "Slice", self.constant(positions), self.constant([0]), self.node("Shape", "ids")
            ),
        )
        return self.norm(total, f"{prefix}LayerNorm")

    def norm(self, state: str, name: str) -> str:
        scale, bias = (self.constant(self.tensor(f"{name}.{part}")) for part in ("weight", "bias"))
        return self.node("LayerNormalization", state, scale, bias, epsilon=self._epsilon)

    def dense(self, state: str, *names: str) -> str:
        """Linear layers side by side, in 8 bits, with a scale for each token and each column."""
        weight = np.concatenate([self.tensor(f"{name}.weight") for name in names]).T
        bias = np.concatenate([self.tensor(f"{name}.bias") for name in names])
        # Weights stay within 7 bits, because processors without VNNI saturate beyond that.
        column_scale = np.maximum(np.abs(weight).max(axis=0), 1e-12) / np.float32(63)
        columns = self.constant(np.round(weight / column_scale).astype(np.int8))
        peak = self.node("ReduceMax", self.node("Abs", state), self.constant([-1]))
        zero = self.constant(np.uint8(128))
        step = self.constant(np.float32(1 / 127))
        rows = self.node("QuantizeLinear", self.node("Div", state, peak), step, zero)
        product = self.node("MatMulInteger", rows, columns, zero)
        product = self.node("Cast", product, to=TensorProto.FLOAT)
        product = self.node("Mul", product, self.constant(column_scale / np.float32(127)))
        return self.node("Add", self.node("Mul", product, peak), self.constant(bias))

    def attend(self, projections: str, heads: int) -> str:
        parts = self.node("Reshape", projections, self.constant([0, 3, heads, -1]))
        query, key, value = (
            self.node(
                "Transpose", self.node("Gather", parts, self.constant(index), axis=1), perm=order
            )
            for index, order in enumerate([(1, 0, 2), (1, 2, 0), (1, 0, 2)])
        )
        width = self.node("Cast", self.node("Shape", parts, start=3), to=TensorProto.FLOAT)
        scores = self.node("Div", self.node("MatMul", query, key), self.node("Sqrt", width))
        mixed = self.node("MatMul", self.node("Softmax", scores), value)
        mixed = self.node("Transpose", mixed, perm=(1, 0, 2))
        return self.node("Reshape", mixed, self.constant([0, -1]))

    def save(self, output: str, target: Path) -> None:
        self._graph.input.append(helper.make_tensor_value_info("ids", TensorProto.INT64, ["n"]))
        self._graph.node.append(helper.make_node("Identity", [output], ["probabilities"]))
        self._graph.output.append(
            helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, ["n", "labels"])
        )
        # Weights in a file of their own are mapped, so the rows of unused words take no memory.
        onnx.save(self._model, target, save_as_external_data=True, location="weights")
        shutil.copymode(target, target.with_name("weights"))  # It is written for its owner alone.
