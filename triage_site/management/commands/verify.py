from collections import Counter
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

from jobs.command import DatabaseCommand
from triage_site.backups.files import Fault, fault_of, files_in_storage, files_in_use


class Command(DatabaseCommand):
    help = "Name stored files that are missing, damaged, or orphaned (used by nothing, which does no harm)."

    def handle(self, **_: Any) -> None:
        # The database is asked after the storage each time, so that work going on meanwhile does not look like a fault.
        stored = set(files_in_storage())
        faults = {name: fault for name in tqdm(files_in_use(), unit=" files", delay=1) if (fault := fault_of(name))}
        users = files_in_use()
        faults = {name: fault for name, fault in faults.items() if name in users}
        for name, fault in faults.items():
            self.stdout.write(f"{fault}: {name} ({users[name]})")
        for name in sorted(orphans := stored - users.keys()):
            self.stdout.write(f"{Fault.ORPHANED}: {name}")
        counts = Counter(faults.values()) + Counter({Fault.ORPHANED: len(orphans)})
        self.say(f"{len(users):,} files in use: " + ", ".join(f"{counts[fault]:,} {fault}" for fault in Fault) + ".")
        if faults:
            raise CommandError("Copy the missing or damaged files from a backup, where they are under files/.")
