package files

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// fileBasicInfo is FILE_BASIC_INFO.
type fileBasicInfo struct {
	_                [2]int64
	written, changed windows.Filetime
	_                uint64 // attributes, and padding
}

func versionOf(f *os.File) (Version, error) {
	handle := windows.Handle(f.Fd())
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(handle, &info); err != nil {
		return Version{}, err
	}
	var times fileBasicInfo
	err := windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&times)), uint32(unsafe.Sizeof(times)))
	if err != nil {
		return Version{}, err
	}
	if times.changed == (windows.Filetime{}) { // FAT keeps none
		times.changed = times.written
	}
	return Version{
		Device:   uint64(info.VolumeSerialNumber),
		Inode:    uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
		Size:     int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		Modified: times.written.Nanoseconds(),
		Changed:  times.changed.Nanoseconds(),
	}, nil
}

const readFlags = os.O_RDONLY

func statPath(path string) (Info, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return Info{}, err
	}
	if !stat.Mode().IsRegular() {
		return Info{IsFolder: stat.IsDir(), IsSpecial: !stat.IsDir()}, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return Info{}, err
	}
	defer f.Close()
	version, err := versionOf(f)
	return Info{Version: version}, err
}
