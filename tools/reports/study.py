"""The last phase of tools/study. Usage: study.py OUTPUT_DIRECTORY"""

import json
import sys
from pathlib import Path

import study_plots
import study_tables
from measurements import Study, merge_rounds


def main() -> None:
    output_directory = Path(sys.argv[1])
    document = merge_rounds(sorted(output_directory.glob("times/*.json")))
    study = Study(document)
    summary = study_tables.format_summary(study)
    (output_directory / "study.json").write_text(json.dumps(document, indent=1))
    (output_directory / "study.md").write_text(
        f"# The study\n\n{summary}\n{study_tables.format_details(study)}"
    )
    study_plots.plot_time_against_size(study, output_directory / "wire.png")
    study_plots.plot_builds(study, output_directory / "builds.png")
    study_plots.plot_composites(study, output_directory / "composites.png")
    print(summary, flush=True)
    print(
        f"Wrote study.json, study.md and three plots in {output_directory}",
        file=sys.stderr,
    )


if __name__ == "__main__":
    main()
