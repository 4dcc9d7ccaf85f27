#!/bin/sh
# Installs the requirements at their locked versions:  install.sh PYTHON
#
# On Linux, PyPI's torch brings over 4 GB of CUDA libraries, so without an NVIDIA GPU we first ask PyTorch's own index
# for its CPU build. TORCH=cpu or TORCH=cuda overrules the look for a GPU, and TORCH_INDEX names a mirror.
set -eu
python=$1 here=$(dirname "$0")

if [ -z "${TORCH:-}" ]; then
    if nvidia-smi >/dev/null 2>&1; then TORCH=cuda; else TORCH=cpu; fi
fi
case $TORCH in
    cpu | cuda) ;;
    *) echo "TORCH must be cpu or cuda, not $TORCH." >&2 && exit 1 ;;
esac

if [ "$TORCH" = cpu ] && [ "$(uname)" = Linux ]; then
    "$python" -m pip install --constraint "$here/constraints.txt" --no-deps --retries 0 --timeout 15 \
        --index-url "${TORCH_INDEX:-https://download.pytorch.org/whl/cpu}" torch torchvision 2>/dev/null ||
        echo "PyTorch's CPU build cannot be had, so the usual one is installed. It is larger, and works the same." >&2
fi
"$python" -m pip install --constraint "$here/constraints.txt" --requirement "$here/requirements.txt"
