#!/usr/bin/env python
"""The one entry point; installed, it is the command `figtriage`."""

from triage_site.cli import main

if __name__ == "__main__":
    main()
