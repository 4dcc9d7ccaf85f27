"""The networks that a panel model can be built on. Imports no torch, so that pages can list them."""

DINOV2 = "dinov2"
MOBILENET = "mobilenet_v3"  # of the models that admins retrained in version 0.1
VGG16 = "vgg16"
CURRENT = "current"

RETRAINING_BACKBONES = {
    CURRENT: "The current model (learns from a few panels and keeps what it knows)",
    VGG16: "VGG16, as published (slow; needs a download and panels of every type)",
}
