"""From a PDF's fonts, geometry and ink to its title, abstract, DOI, body, figures and captions."""
