//! Who may read a new file: whoever could read the one that it replaces, and the one that it copies.

use std::ffi::{OsStr, OsString};
use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use xattr::FileExt;

use crate::Error;
use crate::report::Code;

/// The extended attribute in which Linux keeps a file's POSIX ACL.
pub(super) const ACL: &str = "system.posix_acl_access";

/// These vouch for the old contents, and the system itself drops or renews them at any write.
const TIED_TO_CONTENTS: [&str; 3] = ["security.capability", "security.ima", "security.evm"];

/// The bits of a mode for the group and for all others.
const GROUP: u32 = 0o070;
const OTHERS: u32 = 0o007;

/// Has `create` make a file in `folder` with a mode, which the umask or the folder's default ACL
/// then narrows.
pub fn create<T>(
    create: impl Fn(u32) -> Result<(File, T), Error>,
    folder: &Path,
    old: Option<&File>,
    source: Option<&Path>,
) -> Result<(File, T), Error> {
    let source = source.and_then(|path| Some((File::open(path).ok()?, path)));
    let allowed = |like: &File| match &source {
        Some((file, path)) => allowed_mode(file, path, like, folder).map_err(Error::writing),
        None => Ok(0o666),
    };
    if let Some(old) = old {
        let (new, mode) = (create(0o600)?, allowed(old)?);
        let shut_out = [GROUP, OTHERS].into_iter().filter(|class| mode & class & 0o044 == 0);
        return copy(old, &new.0, shut_out.sum()).map(|()| new);
    }
    let Some((file, _)) = &source else { return create(0o666) };
    // Only a file in that folder shows which group and ACL a new one gets. It is kept if they are
    // as expected, and else deleted while it is still empty.
    let expected = file.metadata().map_err(Error::writing)?.mode() & 0o666 | 0o600;
    let first = create(expected)?;
    match allowed(&first.0)? {
        mode if mode == expected && first.0.get_xattr(ACL).ok().flatten().is_none() => Ok(first),
        _ => create(allowed(&create(0o666)?.0)?),
    }
}

/// The widest mode that lets nobody read a file `like` this, in `folder`, who cannot read `source`.
fn allowed_mode(source: &File, path: &Path, like: &File, folder: &Path) -> io::Result<u32> {
    let (metadata, group) = (source.metadata()?, like.metadata()?.gid());
    // The same mode lets other people in if the group or the ACL differs.
    let acl = |file: &File| file.get_xattr(ACL).ok().flatten();
    let mode = match acl(source) {
        own if own == acl(like) => for_group(&metadata, group),
        Some(_) => 0,
        None => for_anyone(&metadata),
    };
    // A folder above the source may shut people out whom none above the copy does.
    let (path, folder) = (path.canonicalize()?, Path::new(".").join(folder).canonicalize()?);
    let gates = path.ancestors().skip(1).take_while(|above| !folder.starts_with(above));
    let passable = gates
        .filter_map(|above| above.metadata().ok())
        .map(|gate| (for_group(&gate, group) & 0o011) * 7);
    Ok(passable.fold(mode, |mode, gate| mode & gate) & 0o666 | 0o600)
}

/// What the mode of `original` grants, as a mode for something that belongs to `group`.
fn for_group(original: &Metadata, group: u32) -> u32 {
    if original.gid() == group { original.mode() & (GROUP | OTHERS) } else { for_anyone(original) }
}

fn for_anyone(original: &Metadata) -> u32 {
    (original.mode() >> 3 & original.mode() & OTHERS) * 0o011
}

/// Makes `folder` no more open than `model`.
pub fn create_folder(builder: &mut DirBuilder, folder: &Path, model: &Metadata) -> io::Result<()> {
    builder.mode(model.mode() & 0o777 | 0o700).create(folder)?;
    let made = folder.metadata()?;
    let mode = made.mode() & (for_group(model, made.gid()) | !(GROUP | OTHERS));
    if mode == made.mode() {
        Ok(())
    } else {
        fs::set_permissions(folder, Permissions::from_mode(mode))
    }
}

/// Gives `new` the owner, group, ACL and attributes of `old`, and its mode but for the `denied` bits.
///
/// `new` must be private to its owner. At no step is it open to anyone whom `old` shuts out.
fn copy(old: &File, new: &File, denied: u32) -> Result<(), Error> {
    let wanted = old.metadata().map_err(Error::writing)?;
    let given = new.metadata().map_err(Error::writing)?;
    // The owner and group come first, as the ACL and the mode grant rights to whoever they are.
    if given.uid() != wanted.uid() {
        fchown(new, Some(wanted.uid()), None).map_err(|cause| cannot_keep("owner", cause))?;
    }
    if given.gid() != wanted.gid() {
        fchown(new, None, Some(wanted.gid())).map_err(|cause| cannot_keep("group", cause))?;
    }
    let mut names = attribute_names(old)?;
    // An ACL that came from the folder has to go if the old file has none.
    if !names.iter().any(|name| name == ACL) {
        names.extend(attribute_names(new)?.into_iter().filter(|name| name == ACL));
    }
    // The ACL comes last, as it may take away the right to set the others.
    names.sort_by_key(|name| name == ACL);
    for name in names {
        copy_attribute(old, new, &name).map_err(|cause| match name == ACL {
            true => cannot_keep("ACL", cause),
            false => cannot_keep(&format!("attribute {}", name.display()), cause),
        })?;
    }
    // Some file systems have one mode for all files, and refuse to set even that.
    if given.mode() != wanted.mode() {
        let mode = Permissions::from_mode(wanted.mode() & !denied);
        new.set_permissions(mode).map_err(|cause| cannot_keep("mode", cause))?;
    }
    Ok(())
}

fn attribute_names(file: &File) -> Result<Vec<OsString>, Error> {
    match file.list_xattr() {
        Ok(names) => {
            Ok(names.filter(|name| !TIED_TO_CONTENTS.iter().any(|tied| name == tied)).collect())
        }
        Err(cause) if is_unsupported(&cause) => Ok(Vec::new()),
        Err(cause) => Err(cannot_keep("extended attributes", cause)),
    }
}

fn is_unsupported(cause: &io::Error) -> bool {
    cause.kind() == io::ErrorKind::Unsupported || cause.raw_os_error() == Some(libc::ENOTSUP)
}

fn copy_attribute(old: &File, new: &File, name: &OsStr) -> io::Result<()> {
    match old.get_xattr(name)? {
        // A security label is usually right already, and the user may not be allowed to set it.
        value if value == new.get_xattr(name)? => Ok(()),
        Some(value) => new.set_xattr(name, &value),
        None => new.remove_xattr(name),
    }
}

fn cannot_keep(what: &str, cause: io::Error) -> Error {
    Error::io(Code::IoPermissions, &format!("cannot keep the file's {what}"), cause).with_help(
        "the file is left as it is, as it would be replaced by a new copy; \
         write to another name, or run this as the file's owner",
    )
}
