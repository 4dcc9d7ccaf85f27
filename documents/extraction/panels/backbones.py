"""The networks that a panel model can be built on. Imports no torch, so that pages can list them."""

MOBILENET = "mobilenet_v3"
VGG16 = "vgg16"
CURRENT = "current"

RETRAINING_BACKBONES = {
    CURRENT: "The current model (learns from a few panels and keeps what it knows)",
    VGG16: "VGG16, as published (slow; needs a download and panels of every type)",
}
