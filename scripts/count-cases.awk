# Reads CTest's log. CTest counts programs, so on its own it hides the cases that GoogleTest skipped.
/: Skipped$/ { where = $1; getline reason; print "SKIPPED " where " " reason }
/^\[  PASSED  \] [0-9]+ test/ { passed += $4 }
/^\[  FAILED  \] [0-9]+ test/ { failed += $4 }
/^\[  SKIPPED \] [0-9]+ test/ { skipped += $4 }
END { printf "unit: %d passed, %d failed, %d skipped\n", passed, failed, skipped }
