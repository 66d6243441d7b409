//! The TCP options that keep a viewer up to date.

use std::io;

use tokio::net::TcpStream;

/// Sets up a connection that carries frames to a client.
pub(crate) fn tune(stream: &TcpStream) {
    let _ = keep_kernels_queue_short(stream);
    #[cfg(target_os = "linux")]
    retransmit_soon(stream);
}

/// Otherwise it would hold many seconds of frames for a slow client, where they cannot be skipped.
#[cfg(target_os = "linux")]
fn keep_kernels_queue_short(stream: &TcpStream) -> io::Result<()> {
    socket2::SockRef::from(stream).set_tcp_notsent_lowat(16 << 10)
}

/// This also counts what is on its way, so it has to be larger: it allows 10 Mbit/s over a round trip of 100 ms.
#[cfg(not(target_os = "linux"))]
fn keep_kernels_queue_short(stream: &TcpStream) -> io::Result<()> {
    socket2::SockRef::from(stream).set_send_buffer_size(128 << 10)
}

/// Otherwise the kernel doubles its wait each time, and a viewer whose network was gone for five seconds sees nothing for
/// three more. The first option keeps the first few waits short. The second caps the rest, from Linux 6.15 on.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "no library sets the cap yet")]
fn retransmit_soon(stream: &TcpStream) {
    const TCP_RTO_MAX_MS: libc::c_int = 44;
    let _ = socket2::SockRef::from(stream).set_tcp_thin_linear_timeouts(true);
    let (socket, milliseconds): (_, libc::c_int) = (std::os::fd::AsRawFd::as_raw_fd(stream), 1_000);
    let (value, length) = ((&raw const milliseconds).cast(), size_of_val(&milliseconds) as libc::socklen_t);
    // SAFETY: the socket is open, and the kernel only reads that one integer, during the call.
    unsafe { libc::setsockopt(socket, libc::IPPROTO_TCP, TCP_RTO_MAX_MS, value, length) };
}
