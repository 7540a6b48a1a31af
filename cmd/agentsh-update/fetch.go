package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/go-git/go-git/v5/plumbing/transport/client"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/transactional"
)

// Limits on the server: for its first answer, and for the whole download.
const (
	AnswerLimit   = 15 * time.Second
	DownloadLimit = 5 * time.Minute
)

// fetch receives the upstream's tip into the folder quarantine. It returns the
// tip, and a view of those objects together with the repository's.
func (u *Updater) fetch(ctx context.Context, b branch, quarantine string) (plumbing.Hash, storer.EncodedObjectStorer, error) {
	received := filesystem.NewStorage(osfs.New(quarantine), cache.NewObjectLRUDefault())
	ctx, cancel := context.WithTimeoutCause(ctx, DownloadLimit, fmt.Errorf("the download took more than %v", DownloadLimit))
	defer cancel()
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	silence := time.AfterFunc(u.AnswerLimit, func() { giveUp(fmt.Errorf("the server did not answer within %v", u.AnswerLimit)) })

	// go-git connects over SSH without looking at the context, so it is not waited for.
	var tip plumbing.Hash
	done := make(chan error, 1)
	go func() { done <- u.download(ctx, b, received, &tip, func() { silence.Stop() }) }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
	}
	if silence.Stop(); ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		return plumbing.ZeroHash, nil, errors.New(redact(fmt.Sprintf("cannot fetch from %s: %v; %s", b.url, err, cureFor(err, b.url)), b.url))
	}
	return tip, transactional.NewObjectStorage(u.repo.Storer, received), nil
}

var errBranchGone = errors.New("it does not have the upstream branch")

func cureFor(err error, address string) string {
	endpoint, _ := transport.NewEndpoint(address)
	switch {
	case errors.Is(err, errBranchGone):
		return "choose another with `git branch --set-upstream-to`"
	case errors.Is(err, transport.ErrAuthenticationRequired), errors.Is(err, transport.ErrAuthorizationFailed):
		return "agentsh never asks for credentials, so update with `git pull --ff-only && ./install.sh`"
	case endpoint != nil && endpoint.Protocol == "ssh":
		return "agentsh uses only an SSH agent, and none of ssh's own settings; `git pull` and then `./install.sh` will do the update"
	}
	return "check the network and the remote's address, and try again"
}

func (u *Updater) download(ctx context.Context, b branch, into *filesystem.Storage, tip *plumbing.Hash, answered func()) error {
	endpoint, err := transport.NewEndpoint(b.url)
	if err != nil {
		return errors.New("that is not an address")
	}
	remote, err := client.NewClient(endpoint)
	if err != nil {
		return err
	}
	session, err := remote.NewUploadPackSession(endpoint, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	advertised, err := session.AdvertisedReferencesContext(ctx)
	if err != nil {
		return err
	}
	answered()
	var found bool
	if *tip, found = advertised.References[b.merge.String()]; !found {
		return fmt.Errorf("%w, %s", errBranchGone, b.merge.Short())
	}
	if u.repo.Storer.HasEncodedObject(*tip) == nil {
		return nil
	}
	request := packp.NewUploadPackRequestFromCapabilities(advertised.Capabilities)
	request.Capabilities.Delete(capability.Sideband)
	request.Capabilities.Delete(capability.Sideband64k)
	request.Wants = []plumbing.Hash{*tip}
	request.Haves = slices.DeleteFunc(slices.Compact([]plumbing.Hash{b.head, u.resolve(b.tracking)}), plumbing.Hash.IsZero)
	// Told where a shallow history ends, the server sends what a merged older branch needs.
	if request.Shallows, err = u.repo.Storer.Shallow(); err != nil {
		return err
	}
	for name, wanted := range map[capability.Capability]bool{capability.Shallow: len(request.Shallows) > 0, capability.NoProgress: true} {
		if wanted && advertised.Capabilities.Supports(name) {
			_ = request.Capabilities.Set(name)
		}
	}
	pack, err := session.UploadPack(ctx, request)
	if err != nil {
		return err
	}
	defer pack.Close()
	return packfile.UpdateObjectStorage(into, pack)
}

var userInfo = regexp.MustCompile(`://[^/\s]*@`)

// redact takes the remote's password, or a token in place of a user, out of a message.
func redact(message, remote string) string {
	if start, end := strings.Index(remote, "://"), strings.LastIndexByte(remote, '@'); 0 <= start && start < end {
		message = strings.ReplaceAll(message, remote[start:end+1], "://")
	}
	if parsed, err := url.Parse(remote); err == nil {
		if password, _ := parsed.User.Password(); password != "" {
			message = strings.ReplaceAll(message, password, "***")
		}
	}
	return userInfo.ReplaceAllString(message, "://")
}

// admit moves the quarantined pack into the repository. git ignores an index
// without its pack, so the index goes first.
func (u *Updater) admit(quarantine string) error {
	packs := filepath.Join(u.commonDir, "objects", "pack")
	if err := os.MkdirAll(packs, 0o777); err != nil {
		return err
	}
	entries, _ := os.ReadDir(filepath.Join(quarantine, "objects", "pack"))
	for _, ending := range []string{".idx", ".pack"} {
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ending) {
				if err := u.move(filepath.Join(quarantine, "objects", "pack", name), filepath.Join(packs, name)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
