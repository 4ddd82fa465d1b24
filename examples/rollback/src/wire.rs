//! A link within one process that delivers late, which is what makes GGRS guess and roll back.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use ggrs::{Message, NonBlockingSocket};

const LAG_POLLS: u64 = 6;

/// Each message with the poll at which it was sent.
type Queue = Rc<RefCell<VecDeque<(u64, Message)>>>;

pub struct Wire {
    queues: [Queue; 2],
    end: usize,
    polls: u64,
}

impl Wire {
    pub fn pair() -> [Self; 2] {
        let queues: [Queue; 2] = Default::default();
        [0, 1].map(|end| Self { queues: queues.clone(), end, polls: 0 })
    }
}

impl NonBlockingSocket<usize> for Wire {
    fn send_to(&mut self, message: &Message, end: &usize) {
        self.queues[*end].borrow_mut().push_back((self.polls, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        self.polls += 1;
        let mut inbox = self.queues[self.end].borrow_mut();
        let arrived = std::iter::from_fn(|| inbox.pop_front_if(|(sent, _)| *sent + LAG_POLLS <= self.polls));
        arrived.map(|(_, message)| (1 - self.end, message)).collect()
    }
}
