//! Who may read a new file: whoever could read the one that it replaces, and the one that it copies.

use std::ffi::{OsStr, OsString};
use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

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

/// Has `create` make a file with a mode, which the umask or the folder's default ACL then narrows.
pub fn create<T>(
    create: impl Fn(u32) -> Result<(File, T), Error>,
    old: Option<&File>,
    source: Option<&File>,
) -> Result<(File, T), Error> {
    let metadata = source.map(File::metadata).transpose().map_err(Error::reading)?;
    let mode = metadata.as_ref().map_or(0o666, |source| source.mode() & 0o666 | 0o600);
    if let Some(old) = old {
        let new = create(0o600)?;
        let shut_out = [GROUP, OTHERS].into_iter().filter(|class| mode & class & 0o044 == 0);
        return copy(old, &new.0, shut_out.sum()).map(|()| new);
    }
    let new = create(mode)?;
    let (Some(source), Some(metadata)) = (source, metadata) else { return Ok(new) };
    // The same mode lets other people in if the group or the ACL differs.
    let acl = |file: &File| file.get_xattr(ACL).ok().flatten();
    let has_group = new.0.metadata().map_err(Error::writing)?.gid() == metadata.gid();
    let for_anyone = mode >> 3 & mode & OTHERS;
    let narrow = match acl(source) {
        own if has_group && own == acl(&new.0) => mode,
        Some(_) => 0o600,
        None => 0o600 | for_anyone << 3 | for_anyone,
    };
    if narrow == mode { Ok(new) } else { create(narrow) }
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
