//! Which user of this machine is at the other end of a loopback connection.
//!
//! Linux tells through `sock_diag(7)`. Elsewhere every connection counts as our own user's.

use std::net::SocketAddr;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Peer {
    OwnUser,
    OtherUser,
}

#[derive(Clone, Copy)]
pub(crate) struct Peers {
    server: SocketAddr,
    /// None if this system does not tell who owns a socket.
    own_user: Option<u32>,
}

impl Peers {
    pub fn of(server: SocketAddr) -> Self {
        let nobody = SocketAddr::new(server.ip(), 0);
        let can_tell = find_socket(server, nobody).is_some();
        Self { server, own_user: effective_user().filter(|_| can_tell) }
    }

    /// A client that has already closed its socket has no owner, and so is not ours.
    pub fn identify(self, client: SocketAddr) -> Peer {
        let Some(own_user) = self.own_user else { return Peer::OwnUser };
        match find_socket(client, self.server) {
            Some(Socket { owner, is_connected: true }) if owner == own_user => Peer::OwnUser,
            _ => Peer::OtherUser,
        }
    }
}

struct Socket {
    owner: u32,
    /// A process has it open, and it is not a listener that merely has the same port.
    is_connected: bool,
}

#[cfg(target_os = "linux")]
fn effective_user() -> Option<u32> {
    Some(rustix::process::geteuid().as_raw())
}

/// Asks the kernel for the TCP socket with these two ends.
#[cfg(target_os = "linux")]
fn find_socket(local: SocketAddr, remote: SocketAddr) -> Option<Socket> {
    use rustix::net::{
        self, AddressFamily, RecvFlags, SendFlags, SocketFlags, SocketType, netlink,
    };

    // The layouts are those of `nlmsghdr`, `inet_diag_req_v2` and `inet_diag_msg`.
    const REQUEST_BYTES: u32 = 72;
    const SOCK_DIAG_BY_FAMILY: u16 = 20;
    const ANY_STATE: u32 = u32::MAX;
    const NO_COOKIE: [u8; 8] = [0xFF; 8];
    const TYPE_AT: usize = 4;
    const STATE_AT: usize = 17;
    const OWNER_AT: usize = 80;
    const INODE_AT: usize = 84;
    const LISTENING: u8 = 10;

    let address = |end: SocketAddr| {
        let mut bytes = [0; 16];
        match end {
            SocketAddr::V4(end) => bytes[..4].copy_from_slice(&end.ip().octets()),
            SocketAddr::V6(end) => bytes = end.ip().octets(),
        }
        bytes
    };
    let family = if local.is_ipv4() { libc::AF_INET } else { libc::AF_INET6 };
    let request = [
        &REQUEST_BYTES.to_ne_bytes()[..],
        &SOCK_DIAG_BY_FAMILY.to_ne_bytes(),
        &(libc::NLM_F_REQUEST as u16).to_ne_bytes(),
        &[0; 8], // No sequence number and no sender.
        &[family as u8, libc::IPPROTO_TCP as u8, 0, 0],
        &ANY_STATE.to_ne_bytes(),
        &local.port().to_be_bytes(),
        &remote.port().to_be_bytes(),
        &address(local),
        &address(remote),
        &[0; 4], // Any interface.
        &NO_COOKIE,
    ]
    .concat();

    let kernel = net::socket_with(
        AddressFamily::NETLINK,
        SocketType::DGRAM,
        SocketFlags::CLOEXEC,
        Some(netlink::SOCK_DIAG),
    )
    .ok()?;
    net::send(&kernel, &request, SendFlags::empty()).ok()?;
    let mut reply = [0; 512];
    // The kernel has answered by the time that `send` returns.
    net::recv(&kernel, &mut reply, RecvFlags::DONTWAIT).ok()?;
    if reply[TYPE_AT..TYPE_AT + 2] != SOCK_DIAG_BY_FAMILY.to_ne_bytes() {
        return None;
    }
    let number = |at: usize| Some(u32::from_ne_bytes(*reply[at..].first_chunk()?));
    Some(Socket {
        owner: number(OWNER_AT)?,
        is_connected: number(INODE_AT)? != 0 && reply[STATE_AT] != LISTENING,
    })
}

#[cfg(not(target_os = "linux"))]
fn effective_user() -> Option<u32> {
    None
}

#[cfg(not(target_os = "linux"))]
fn find_socket(_: SocketAddr, _: SocketAddr) -> Option<Socket> {
    None
}
