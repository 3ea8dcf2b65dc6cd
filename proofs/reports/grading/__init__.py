"""What grading prints: spreadsheets, the Moodle worksheet, the report, feedback and the marking scheme."""
