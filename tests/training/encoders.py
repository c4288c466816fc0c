"""Tiny untrained stand-ins for the public encoders, so that no test downloads one."""

import json

from tokenizers import ByteLevelBPETokenizer
from transformers import BertConfig, BertModel, BertTokenizer, RobertaConfig, RobertaForMaskedLM, RobertaTokenizer

TINY = {"hidden_size": 96, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 96}


def tiny_encoders(folder, sentences):
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(sentences, 2000, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    learned = json.loads(pieces.to_str())["model"]
    tokenizer = RobertaTokenizer(learned["vocab"], [tuple(pair) for pair in learned["merges"]])
    tokenizer.save_pretrained(folder / "teacher")
    RobertaForMaskedLM(RobertaConfig(vocab_size=len(tokenizer), **TINY)).save_pretrained(folder / "teacher")
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted({w for line in sentences for w in line.lower().split()}),
    ]
    BertTokenizer({word: at for at, word in enumerate(words)}).save_pretrained(folder / "encoder")
    BertModel(BertConfig(vocab_size=len(words), **TINY)).save_pretrained(folder / "encoder")
    return str(folder / "teacher"), str(folder / "encoder")
