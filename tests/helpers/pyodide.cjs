// Runs portable.py in Pyodide, from the project's root. NODE_PATH must lead to the pyodide package.
const { loadPyodide } = require("pyodide");

loadPyodide().then((pyodide) => {
  pyodide.mountNodeFS("/project", process.cwd());
  pyodide.runPython(`
import os, runpy, sys
sys.dont_write_bytecode = True
os.chdir("/project")
sys.path.insert(0, "/project")
runpy.run_path("tests/helpers/portable.py", run_name="__main__")
`);
});
