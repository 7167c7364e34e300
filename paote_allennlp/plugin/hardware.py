"""Using what the machine has, with no flag."""

import ctypes
import os
import platform

import torch

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_MAX = -1, -2, -4
_GPU_BYTES_OF_A_PROCESS = 3 * 2**30


def best_device() -> int:
    """AllenNLP's number for the first GPU, or for the CPU."""
    return 0 if torch.cuda.is_available() else -1


def processes_for_the_gpu() -> int:
    """Tells how many processes can each hold an exported model in the GPU's free memory."""
    return torch.cuda.mem_get_info()[0] // _GPU_BYTES_OF_A_PROCESS if best_device() >= 0 else 0


def mixed_precision(device: torch.device) -> torch.autocast:
    """Runs matrix products in bf16 where that is native, unless PAOTE_BF16 is 0."""
    return torch.autocast(device.type, torch.bfloat16, enabled=uses_bf16(device))


def uses_bf16(device: torch.device) -> bool:
    return os.environ.get("PAOTE_BF16") != "0" and not torch.jit.is_tracing() and _has_bf16(device)


def _has_bf16(device: torch.device) -> bool:
    """Emulated bf16 does not count: it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(map(capabilities.get, ("avx512_bf16", "amx_bf16")))


def keep_freed_memory() -> None:
    """Stops glibc from giving each large tensor back, only to fault it in again next step."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
        mallopt(_M_TOP_PAD, 2**26)


def limit_kernel_caches() -> None:
    """oneDNN keeps a kernel for each shape of batch, and a long file would fill gigabytes."""
    for cache in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "64")
