package cohort

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"microtome/formats/table"
	"microtome/models/simulate"
)

// networkFiles names a simulated cohort's networks, by the settings that take them.
var networkFiles = map[string]string{
	"stkeep.ligand_receptor": "ligand_receptor.csv",
	"stkeep.regulatory":      "regulatory.csv",
	"stkeep.interactions":    "interactions.csv",
}

func writeNetworks(dir string, networks simulate.Networks) error {
	write := func(setting string, edges [][2]string, header ...string) error {
		var file bytes.Buffer
		rows := table.NewWriter(&file, header...)
		for _, edge := range edges {
			rows.Text(edge[:]...).End()
		}
		return errors.Join(rows.Flush(), os.WriteFile(filepath.Join(dir, networkFiles[setting]), file.Bytes(), 0o666))
	}
	return errors.Join(
		write("stkeep.ligand_receptor", networks.LigandReceptor, "ligand", "receptor"),
		write("stkeep.regulatory", networks.Regulatory, "regulator", "target"),
		write("stkeep.interactions", networks.Interactions, "gene_a", "gene_b"))
}
