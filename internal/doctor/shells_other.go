//go:build !unix

package doctor

func (d *Doctor) checkShells() {
	d.Report(Finding{"shells", Warning, "unsupported platform: no shell was started", ""})
}
