import csv

from proofs.cli import main


def test_a_french_moodle_export_becomes_a_full_worksheet(examples, tmp_path):
    folder = examples / "class"
    command = ["grade", folder / "key.toml", folder / "reponses.csv", "--worksheet", folder / "evaluation.csv"]

    def grades():
        assert main([*map(str, command), "-o", str(tmp_path), "--lang", "fr"]) == 0
        with open(tmp_path / "upload.csv", encoding="utf-8-sig", newline="") as file:
            return [row["Note"] for row in csv.DictReader(file)]

    assert grades() == ["", "", "8,00", "", "2,00", "", "", "", "2,00"]

    reviewed = [
        ("q4", "Inès Martel", 2),
        ("q4", "Yanis Benali", 0),
        ("q4", "Théo Nguyen", 1),
        ("q4", "Anaïs Da Silva", 2),
    ]
    reviewed += [("q1", "Noé Le Goff", 2), ("q1", "Awa Traoré", 0), ("q2", "awa.traore@example.org", 0)]
    with open(tmp_path / "marks.toml", "a", encoding="utf-8") as file:
        file.writelines(f"[[mark]]\nquestion = '{id}'\nstudent = '{who}'\npoints = {n}\n" for id, who, n in reviewed)
    assert grades() == ["20,00", "16,00", "8,00", "18,00", "2,00", "20,00", "7,00", "3,00", "2,00"]
