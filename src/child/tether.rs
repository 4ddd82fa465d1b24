//! A process that cannot outlive this one, and neither can those that it starts.
//!
//! On Unix it joins the process group of a shell, which kills the group when its standard input closes. On Windows
//! it joins a job object, which does so when its handle closes. The system closes both however this process ends.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};

pub struct Tethered {
    child: Child,
    _group: Option<Group>,
}

impl Tethered {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let group = Group::new()?;
        Ok(Self { child: group.spawn(command)?, _group: Some(group) })
    }

    /// For a process that the user talks to. It has this one's terminal, and so must stay in its process group.
    pub fn in_foreground(command: &mut Command) -> io::Result<Self> {
        let child = command.stdin(Stdio::inherit()).stdout(Stdio::inherit()).stderr(Stdio::inherit()).spawn()?;
        Ok(Self { child, _group: None })
    }

    /// `None` while it runs.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }
}

impl Drop for Tethered {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(unix)]
struct Group(Child);

#[cfg(unix)]
impl Group {
    fn new() -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read line; kill -9 0"]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        std::os::unix::process::CommandExt::process_group(command, self.0.id().cast_signed()).spawn()
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        // This closes its standard input first.
        let _ = self.0.wait();
    }
}

/// A page starts no process.
#[cfg(not(any(unix, windows)))]
enum Group {}

#[cfg(not(any(unix, windows)))]
impl Group {
    fn new() -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn spawn(&self, _: &mut Command) -> io::Result<Child> {
        match *self {}
    }
}

#[cfg(windows)]
use job_object::Group;

#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no job objects")]
mod job_object {
    use std::io;
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};
    use std::ptr;

    use windows_sys::Win32::System::JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
        SetInformationJobObject,
    };
    use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

    pub struct Group(OwnedHandle);

    impl Group {
        pub fn new() -> io::Result<Self> {
            // SAFETY: both arguments may be null, and nothing else owns the result.
            let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
            let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
            let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
            // The second keeps a crash from waiting on a dialog.
            limits.BasicLimitInformation.LimitFlags =
                JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
            // SAFETY: the handle is open, and the pointer and size are those of the structure that the class names.
            let is_set = unsafe {
                SetInformationJobObject(
                    job.as_raw_handle(),
                    JobObjectExtendedLimitInformation,
                    ptr::from_ref(&limits).cast(),
                    size_of_val(&limits) as u32,
                )
            };
            if is_set == 0 { Err(io::Error::last_os_error()) } else { Ok(Self(job)) }
        }

        pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
            let mut child = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
            // SAFETY: both handles are open.
            let has_joined = unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle()) } != 0;
            let error = io::Error::last_os_error();
            if has_joined || child.try_wait()?.is_some() {
                return Ok(child);
            }
            child.kill()?;
            Err(error)
        }
    }
}
