//! Who a throttle says that it is: pairing codes, and the members that a club room makes of its throttles.

use std::net::IpAddr;

use highball_protocol::{Code, Member, Problem, Role, json};
use highball_sim::check_name;
use serde::{Deserialize, Serialize};

use crate::{
    access::Caller,
    app::App,
    identity::{self, Address, Author, TokenHash},
    layout::Order,
};

/// 53 bits. Digits are easy to type on a phone, and easy to tell from the rest of a name.
const DIGITS: usize = 16;
/// A name with so many digits holds a code, however mistyped, and is never shown.
const LIKE_A_CODE: usize = 10;
/// A name may have digits of its own on either side of its code.
const READINGS: usize = 3;
const NAME_LENGTH: usize = 40;

/// What a node says for a throttle in a socket's hello. The other end believes it only from a node.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Credential {
    /// A code's hash.
    Code(String),
    ClubRoom {
        id: String,
        name: String,
    },
}

/// The code as it is shown, and all that is kept of it.
pub(crate) fn new_code() -> (String, TokenHash) {
    // Of 128 bits, so that the remainder favours no code noticeably.
    let number = u128::from_le_bytes(identity::random_bytes()) % 10_u128.pow(DIGITS as u32);
    let digits = format!("{number:0DIGITS$}");
    (Vec::from_iter((0..DIGITS).step_by(4).map(|at| &digits[at..at + 4])).join("-"), TokenHash::of(&digits))
}

/// Nothing if the name has no code; otherwise the ways in which that can be read, which are none if it is too short.
pub(super) fn codes_in(name: &str) -> Option<Vec<TokenHash>> {
    let groups = Vec::from_iter(name.split(|it: char| !it.is_ascii_digit()).filter(|group| !group.is_empty()));
    let from = |start: usize| {
        let mut digits = String::new();
        for group in &groups[start..] {
            digits += group;
            if digits.len() == DIGITS {
                return Some(digits);
            }
        }
        None
    };
    let (mut readings, all) = (Vec::from_iter((0..groups.len()).filter_map(from)), groups.concat());
    if let (true, Some(start)) = (readings.is_empty(), all.len().checked_sub(DIGITS)) {
        readings = vec![all[start..].to_owned(), all[..DIGITS].to_owned()];
    }
    (all.len() >= LIKE_A_CODE).then(|| readings.iter().take(READINGS).map(|digits| TokenHash::of(digits)).collect())
}

impl Credential {
    /// A device's own id comes too late, or never, and is no secret. So it is known again by its address and its name.
    pub(super) fn in_club_room(peer: IpAddr, name: &str) -> Self {
        let mut id = TokenHash::of(&format!("{} {name}", peer.to_canonical())).to_string();
        id.truncate(16);
        let name = String::from_iter(name.trim().chars().take(NAME_LENGTH));
        Self::ClubRoom { id, name: if check_name(&name).is_ok() { name } else { "Throttle".to_owned() } }
    }
}

/// On the node that runs the layout. A throttle in the club room becomes a member, whom owners can rename or ban.
pub(crate) async fn admit(app: &App, credential: &str, layout: &str, address: Address) -> Result<Caller, Problem> {
    match json::read(credential)? {
        Credential::Code(hash) => {
            app.authenticator.admit_paired(hash.parse().map_err(|_| identity::wrong_code())?, layout, address).await
        }
        Credential::ClubRoom { id, name } => {
            let member = Member::new(id, name, Role::Driver);
            let caller = app.authenticator.admit_local(member.clone(), layout, address)?;
            let (stranger, token) =
                (Author { pass: None, ..caller.author.clone() }, TokenHash::of(&identity::new_token()));
            let join = Order::Join { invitation: None, member, token };
            match app.layouts.find(layout).await?.order(&stranger, join).await {
                Err(refusal) if refusal.code != Code::DuplicateId => Err(refusal),
                _ => Ok(caller),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{codes_in, new_code};

    #[test]
    fn a_code_is_found_wherever_it_stands_in_a_name() {
        let (code, hash) = new_code();
        for code in [code.clone(), code.replace('-', ""), code.replace('-', " ")] {
            for name in
                ["#", "Phone #", "#Phone", "iPhone 15 # 2", "Cab 2024 #", "Engine Driver 123456 #", "Cab2#", "#2"]
            {
                assert!(codes_in(&name.replace('#', &code)).unwrap().contains(&hash), "{name}");
            }
        }
    }

    #[test]
    fn a_mistyped_code_is_still_no_name() {
        assert_eq!(codes_in("Phone 1234-5678-9012-345"), Some(Vec::new()));
        assert_eq!(codes_in("Engine Driver 123456"), None);
    }
}
