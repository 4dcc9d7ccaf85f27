"""Asking for a retraining, with a zip or a folder of labelled panels or with neither."""

import json
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from documents.extraction.panels.backbones import CURRENT, RETRAINING_BACKBONES
from documents.models import PanelModel
from documents.panels.training import corrected_panels
from documents.storage import store

MAX_UPLOAD_BYTES = 500 * 10**6  # it is held in memory once; about 15,000 panels. `train_panels` has no such limit


class RetrainingForm(forms.Form):
    archive = forms.FileField(label="A zip", required=False, widget=forms.FileInput({"accept": ".zip"}))
    # Browsers send a folder as loose files, thousands of them and without their paths. So static/folder_upload.js
    # sends one file, all of them end to end, and a listing: JSON pairs of a path and a size.
    folder = forms.FileField(label="Or a folder", required=False, widget=forms.FileInput({"webkitdirectory": True}))
    listing = forms.FileField(required=False)
    backbone = forms.ChoiceField(
        label="Start from", choices=RETRAINING_BACKBONES, initial=CURRENT, widget=forms.RadioSelect
    )

    def clean(self) -> None:
        archive, folder = self.cleaned_data.get("archive"), self.cleaned_data.get("folder")
        if self.errors:
            return
        if archive and folder:
            raise forms.ValidationError("Give a zip or a folder, not both.")
        if upload := archive or folder:
            self.cleaned_data |= {"source": upload.name, "upload": self._stored(upload, is_folder=bool(folder))}
        elif not corrected_panels().exists():
            raise forms.ValidationError("No panel has been corrected yet. Correct some, or give labelled panels.")

    def untrained_model(self) -> PanelModel:
        given: dict[str, Any] = self.cleaned_data
        return PanelModel(backbone=given["backbone"], source=given.get("source", ""), upload=given.get("upload", ""))

    def _stored(self, upload: UploadedFile, is_folder: bool) -> str:
        """Its labels are checked now, while the admin is here to put them right."""
        from documents.extraction.panels.examples import RetrainingError, read_examples

        if (upload.size or 0) > MAX_UPLOAD_BYTES:
            raise forms.ValidationError(
                f"This is more than {MAX_UPLOAD_BYTES // 10**6} MB. Run train_panels on the server instead."
            )
        with TemporaryDirectory() as directory:
            path = Path(directory, "The upload")
            if is_folder:
                zip_folder(upload, self.cleaned_data["listing"], path)
            else:
                path.write_bytes(upload.read())
            try:
                next(read_examples(path))
            except RetrainingError as error:
                raise forms.ValidationError(str(error)) from error
            return store(path.read_bytes(), ".zip")


def zip_folder(contents: UploadedFile, listing: UploadedFile | None, path: Path) -> None:
    try:
        with zipfile.ZipFile(path, "w") as archive:
            for name, size in json.load(listing) if listing else []:
                archive.writestr(zipfile.ZipInfo(name), contents.read(size))
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise forms.ValidationError("The folder did not arrive whole. Try again, or send it as a zip.") from error
